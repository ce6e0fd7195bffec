# Writes status on the hub: of users' objects, of policies and of EdgeClusters. It is always computed from the store,
# never from the messages that asked for it.

- route:
    id: drover-copy-reconciled
    from:
      uri: direct:drover-copy-reconciled
      steps:
        # The EdgeCluster tells of copies that should go: whether they have, and what keeps them.
        - filter:
            simple: "${header.DroverVerdict} != 'Wanted'"
            steps:
              - bean: {ref: status, method: edgeCluster}
              - to: work:status?after=200ms
        - setBody: {header: DroverObject}
        # The aggregator would copy them.
        - removeHeaders: {pattern: "*"}
        - to: direct:drover-batch-status

- route:
    id: drover-batch-status
    from:
      uri: direct:drover-batch-status
      steps:
        - setHeader: {name: DroverObject, simple: "${body}"}
        # However many edges report on an object meanwhile, its status is computed once.
        - aggregate:
            id: drover-batch-reports
            correlationExpression: {ref: objectId}
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"
            completionInterval: 200
            steps:
              - to: work:status
              - split:
                  method: {ref: rollouts, method: affectedPolicies}
                  steps:
                    - to: work:rollouts
              - split:
                  method: {ref: status, method: policiesOf}
                  steps:
                    - to: work:status?after=500ms

- route:
    id: drover-status
    from:
      uri: work:status?concurrency=8
      steps:
        - bean: {ref: status, method: fold}
        # A copy that a policy has begun to show as not ready. Most are ready before anyone need look at their pods.
        - split:
            method: {ref: pods, method: takeUnread}
            steps:
              - to: work:pods?after=2s
        - choice:
            when:
              # A change is on its way to the edges, or Drover has only just started.
              - simple: "${header.DroverStatusDecision} == 'Wait'"
                steps:
                  - to: work:status?after=500ms
              # A route or a controller keeps the status, which looks outdated. If it stays so, Drover takes it back.
              - simple: "${header.DroverStatusDecision} == 'Recheck'"
                steps:
                  - to: work:status?afterHeader=DroverDelay
              # A controller of the hub keeps putting its own status back. A restart must not fight it again.
              - simple: "${header.DroverStatusDecision} == 'Yield'"
                steps:
                  - log: {logName: dev.drover.status, message: "${body.notice}"}
                  - bean: {ref: status, method: listController}
                  - filter:
                      simple: "${body} == false"
                      steps:
                        - to: work:status?keyHeader=DroverObject&backoff=true
              - simple: "${header.DroverStatusDecision} == 'Write'"
                steps:
                  # The hub's ledger tells a restart which kinds can hold a status that it must clear.
                  - filter:
                      method: {ref: status, method: isFirstOfKind}
                      steps:
                        - bean: {ref: status, method: noteKind}
                  - to: kamelet:status-sink?timeout=30s&owner=
                  - to: "micrometer:counter:drover.status.writes?tags.outcome=${header.DroverHubOutcome}"
                  - bean: {ref: status, method: record}
                  # A condition of a policy or an edge has changed.
                  - split:
                      method: {ref: events, method: ofWrite}
                      steps:
                        - to: work:events
                  - filter:
                      simple: "${header.DroverHubOutcome} in 'INVALID,FAILED'"
                      steps:
                        - log:
                            logName: dev.drover.status
                            loggingLevel: WARN
                            message: "${body}"
                        - to: work:status?keyHeader=DroverObject&backoff=true
                        - split:
                            method: {ref: status, method: policiesOf}
                            steps:
                              - to: work:status?after=500ms
              # The stored status is right.
              - simple: "${header.DroverStatusDecision} == 'None'"
                steps: []
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverStatusDecision}"}
        # A dialect may keep objects and marks of its own on the hub, which follow from the same facts.
        - filter:
            method: {ref: dialects, method: areListening}
            steps:
              - setBody: {header: DroverObject}
              - recipientList:
                  method: {ref: dialects, method: listeners}

# A controller that is taken out of the ConfigMap status-controllers loses the statuses that it wrote at once.
- route:
    id: drover-status-controllers-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: ConfigMap, status: false, listed: false, keys: true}
      steps:
        - split:
            method: {ref: status, method: concernedByControllerList}
            steps:
              - to: work:status

# The hub has no pods, so a NotReady problem says what is wrong with the edge's. Status never waits for this route.
- route:
    id: drover-pods
    from:
      uri: work:pods?concurrency=1
      steps:
        - filter:
            method: {ref: pods, method: isListed}
            steps:
              # A pod's reason can change while its workload's status does not.
              - setHeader:
                  name: DroverDelay
                  method: {ref: pods, method: interval}
              - to: work:pods?afterHeader=DroverDelay
              - bean: {ref: pods, method: read}
              - split:
                  simple: "${body}"
                  steps:
                    - to: work:status?after=500ms
