# Brings an edge's ledger up to date with the kinds that copies wait for, the hub's epoch and the Jobs that have run.
# A step sends no request if it has nothing to change. probe.yaml calls it. The bean is in dev.drover.edge.

- route:
    id: drover-update-edge-ledger
    from:
      uri: direct:drover-update-edge-ledger
      steps:
        # If the ledger was lost, the hub says which Jobs may have run.
        - split:
            method: {ref: edgeLedger, method: rebuildLostJobRuns}
            steps:
              - to: work:copies?urgent=true
        - bean: {ref: edgeLedger, method: begin}
        - doTry:
            steps:
              - choice:
                  when:
                    - simple: "${header.DroverLedgerAction} == 'WRITE'"
                      steps:
                        - to: direct:drover-write-edge-ledger
                    - simple: "${header.DroverLedgerAction} == 'DELETE'"
                      steps:
                        - bean: {ref: edgeLedger, method: deleteJobPages}
                        - bean: {ref: edgeLedger, method: delete}
                    - simple: "${header.DroverLedgerAction} == 'SKIP'"
                      steps:
                        - bean: {ref: edgeLedger, method: failWaitingRemovals}
                  otherwise:
                    steps:
                      - throwException:
                          exceptionType: java.lang.IllegalStateException
                          message: "Unexpected ${header.DroverLedgerAction}"
              - bean: {ref: edgeLedger, method: clearPendingKinds}
            # This fails the probe too, unless the ledger on the edge already names this EdgeCluster.
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: edgeLedger, method: recordFailure}

# The ledger holds the first 2,000 Job runs, and further ConfigMaps, the pages, hold the rest.
- route:
    id: drover-write-edge-ledger
    from:
      uri: direct:drover-write-edge-ledger
      steps:
        # The intent to create a Job is recorded first, with the resource version from which to look for the Job.
        - bean: {ref: edgeLedger, method: stampJobIntents}
        - bean: {ref: edgeLedger, method: paginateJobRuns}
        # Empty pages first: a page that the ledger counts and the edge lacks would seem lost.
        - bean: {ref: edgeLedger, method: createJobPages}
        # The ledger next, since it takes the epoch that must cover each change of a page.
        - bean: {ref: edgeLedger, method: save}
        - bean: {ref: edgeLedger, method: saveJobPages}
        - split:
            method: {ref: edgeLedger, method: confirmJobIntents}
            steps:
              - to: work:copies?urgent=true
