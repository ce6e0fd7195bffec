# Acts on `drover release`, lets go of the brake once the copies that it holds are wanted again, and raises the counter.
#
# The first route requeues itself up to twice a second, and deliver.yaml calls the second. The bean is in dev.drover.safety.

- route:
    id: drover-safeguards
    from:
      uri: work:safeguards?key=fleet
      steps:
        - bean: {ref: safeguards, method: reconcile}
        - split:
            method: {ref: safeguards, method: pollBrakeMessages}
            steps:
              - log: {logName: dev.drover.safeguards, loggingLevel: WARN, message: "${body}"}
        - split:
            method: {ref: safeguards, method: pollAffectedEdges}
            steps:
              - setHeader: {name: DroverEdge, simple: "${body}"}
              - to: direct:drover-requeue-edge
              - bean: {ref: status, method: edgeCluster}
              - to: work:status
        # An edge's ledger drops the record of a deleted Job only together with a count that covers the deletion.
        - bean: {ref: safeguards, method: raiseCounterIfRequested}
        - setHeader:
            name: DroverDelay
            method: {ref: safeguards, method: nextReview}
        - to: work:safeguards?key=fleet&afterHeader=DroverDelay

# A write for which the counter cannot be raised is not sent, and says so.
- route:
    id: drover-raise-counter
    from:
      uri: direct:drover-raise-counter
      steps:
        - doTry:
            steps:
              - bean: {ref: safeguards, method: raiseCounter}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: safeguards, method: failWrite}
