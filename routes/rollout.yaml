# Decides which edges of a policy may update: wave by wave for a `rollout`, and once the policies in `after` are ready.
# An edge is admitted to the objects as they are now. RolloutGate, in render.yaml, holds back every other change.
#
# policies.yaml queues a policy that has chosen its edges, and status.yaml one whose copies have changed.
# The bean is in dev.drover.rollout.

- route:
    id: drover-rollout
    from:
      uri: work:rollouts
      steps:
        - bean: {ref: rollouts, method: reconcile}
        # The copies that were held back, and whose edge is admitted now, or waits for another reason.
        - split:
            simple: "${body}"
            steps:
              - to: work:copies
        - filter:
            simple: "${header.DroverStatusDue} != null"
            steps:
              - to: work:status?keyHeader=DroverObject&after=200ms
        # No event says that a soak has ended.
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:rollouts?keyHeader=DroverObject&afterHeader=DroverDelay
