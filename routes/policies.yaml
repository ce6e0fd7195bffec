# Chooses each policy's edges, and sends its objects to placement when the choice or the rules have changed.
#
# hub.yaml queues a policy that was edited, and work:fleet queues them all. The bean is in dev.drover.policy.

- route:
    id: drover-policies
    from:
      # The second thread keeps the placement of one large policy from delaying all others.
      uri: work:policies?concurrency=4&threads=2
      steps:
        # The policy's status is due whether or not it can choose now.
        - to: work:status?after=500ms
        - bean: {ref: policies, method: choose}
        # The choice will lapse with time alone, as when a chosen edge is lost and stays so. A policy with an
        # overlap also looks again, until the replacements are ready.
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:policies?keyHeader=DroverObject&afterHeader=DroverDelay
        - choice:
            when:
              # The hub is not fully listed, or an edge that might hold the work has not reported yet.
              - simple: "${header.DroverDecisionState} == 'WAITING'"
                steps:
                  - to: work:policies?backoff=true
                  - stop: {}
              # A choice is saved before it is acted on, so that a restart makes the same one.
              - simple: "${header.DroverDecisionState} == 'UNSAVED'"
                steps:
                  - to: kamelet:status-sink?timeout=30s&owner=
                  - bean: {ref: policies, method: requireSaved}
              # There is nothing to save.
              - simple: "${header.DroverDecisionState} in 'SAVED,POLICY_GONE'"
                steps: []
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverDecisionState}"}
        - to: direct:drover-read-policy-content
        - split:
            method: {ref: policies, method: commit}
            steps:
              - to: direct:drover-place-in-bulk
        - to: work:rollouts?keyHeader=DroverObject
        - to: work:collectors?key=all&after=200ms
        - to: work:status?keyHeader=DroverObject&after=500ms

# Something has changed about the edges. However many such changes come together, each policy chooses once.
- route:
    id: drover-fleet
    from:
      uri: work:fleet
      steps:
        - split:
            method: {ref: policies, method: all}
            steps:
              - to: work:policies
