# Stores each change of a policy with a `rollout` as a revision, and decides which revision each edge gets: wave by wave,
# after approvals, within windows, or back to an earlier one. It also admits a policy once those in its `after` are ready.
# RolloutGate, in render.yaml, holds back every other change, and revisions.yaml keeps an edge at its revision.
#
# policies.yaml queues a policy that has chosen its edges, status.yaml one whose copies have changed, and dependents.yaml
# one that has a new RolloutRequest. The bean is in dev.drover.rollout.

- route:
    id: drover-rollout
    from:
      # The second thread serves the others while one team's large policy is being reconciled.
      uri: work:rollouts?concurrency=4&threads=2
      steps:
        - bean: {ref: rollouts, method: reconcile}
        # The copies whose edge has another revision now, or waits for another reason.
        - split:
            method: {ref: gatewayBacklog, method: takeBulk}
            steps:
              - to: work:copies
        - filter:
            simple: "${header.DroverStatusDue} != null"
            steps:
              - to: work:status?keyHeader=DroverObject&after=200ms
        # No event says that a soak has ended, a deadline has passed or a window has opened.
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:rollouts?keyHeader=DroverObject&afterHeader=DroverDelay
        - filter:
            exchangeProperty: DroverRolloutWrite
            steps:
              - to: direct:drover-write-rollout

# One write: a pack of a revision's objects, the record of which edge is on which revision, the answer to a
# RolloutRequest, or the deletion of what is no longer needed. An edge gets a revision only once the record says so.
- route:
    id: drover-write-rollout
    from:
      uri: direct:drover-write-rollout
      steps:
        - bean: {ref: rollouts, method: request}
        - to: apply:hub
        - split:
            method: {ref: rollouts, method: recordResult}
            steps:
              - log: {logName: dev.drover.rollout, loggingLevel: WARN, message: "${body}"}
        - to: work:rollouts?keyHeader=DroverObject
