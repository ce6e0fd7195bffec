# Writes the status of users' objects, policies and EdgeClusters on the hub: batch the reports per object, compute the
# status, write it. A status is always computed from the caches, and a message only says whose status is due.
#
# Fed by deliver.yaml, mailbox.yaml, observe.yaml and hub.yaml. The beans are in dev.drover.status, and the bookkeeping
# is in status-upkeep.yaml.

# A copy has been reconciled, so its hub object may need a new status.
- route:
    id: drover-copy-reconciled
    from:
      uri: direct:drover-copy-reconciled
      steps:
        # The EdgeCluster reports on unwanted copies: whether they have gone, and what keeps them.
        - filter:
            simple: "${header.DroverVerdict} != 'Wanted'"
            steps:
              - bean: {ref: status, method: edgeCluster}
              - to: work:status?after=200ms
        - setBody: {header: DroverObject}
        # The aggregator would copy every header.
        - removeHeaders: {pattern: "*"}
        - to: direct:drover-batch-status

# 1. Batch. However many edges report on an object within 200 ms, its status is computed once.
- route:
    id: drover-batch-status
    from:
      uri: direct:drover-batch-status
      steps:
        - setHeader: {name: DroverObject, simple: "${body}"}
        - aggregate:
            id: drover-batch-reports
            correlationExpression: {ref: objectId}
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.UseLatestAggregationStrategy"
            completionInterval: 200
            steps:
              - to: work:status
              - to: direct:drover-monitor-object
              - split:
                  method: {ref: rollouts, method: affectedPolicies}
                  steps:
                    - to: work:rollouts
              - to: direct:drover-enqueue-policy-status

# 2. Compute.
- route:
    id: drover-status
    from:
      uri: work:status?concurrency=8
      steps:
        - bean: {ref: status, method: reconcile}
        - to: direct:drover-enqueue-pod-reads
        - choice:
            when:
              - simple: "${header.DroverStatusDecision} == 'Write'"
                steps:
                  - to: direct:drover-write-status
              # The stored status is right, or is not Drover's to write.
              - simple: "${header.DroverStatusDecision} == 'None'"
                steps: []
              # A change is on its way to the edges, or Drover has only just started.
              - simple: "${header.DroverStatusDecision} == 'Wait'"
                steps:
                  - to: work:status?after=500ms
              # A route or a controller writes the status, which looks outdated. If it stays so, Drover takes it back.
              - simple: "${header.DroverStatusDecision} == 'Recheck'"
                steps:
                  - to: work:status?afterHeader=DroverDelay
              # A controller of the hub keeps putting its own status back.
              - simple: "${header.DroverStatusDecision} == 'Yield'"
                steps:
                  - to: direct:drover-yield-status
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverStatusDecision}"}
        - to: direct:drover-notify-dialects

# 3. Write.
- route:
    id: drover-write-status
    from:
      uri: direct:drover-write-status
      steps:
        # The hub's ledger tells a restart which kinds can hold a status that it must clear.
        - filter:
            method: {ref: status, method: isFirstOfKind}
            steps:
              - bean: {ref: status, method: addKindToLedger}
        - to: kamelet:status-sink?timeout=30s&owner=
        - to: "micrometer:counter:drover.status.writes?tags.outcome=${header.DroverHubOutcome}"
        - bean: {ref: status, method: recordOutcome}
        - to: direct:drover-enqueue-events
        - to: direct:drover-retry-refused-status
