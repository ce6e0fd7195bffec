# Step 4 of hub -> render -> deliver -> observe -> status.
#
# Follows the copies on the edges. A changed copy is reconciled again, and a changed status goes on to status.yaml.
# The watches that feed this route are in the package `edge.watch`. An agent loads this file too.

- route:
    id: drover-observe
    from:
      uri: kamelet:edge-source
      parameters: {kinds: "*", owner: "", status: true, listed: true, keys: true}
      steps:
        - choice:
            when:
              # A copy has appeared, gone, or changed in a field that Drover owns. That includes Drover's own
              # writes, which count as applied only once the watch has shown them.
              - simple: "${header.DroverEvent} == 'CHANGED'"
                steps:
                  - to: work:copies?urgent=true
              - simple: "${header.DroverEvent} == 'STATUS'"
                steps:
                  - bean: {ref: dependents, method: sourceOf}
                  - to: direct:drover-batch-status
                  # The edge's ledger records how a Job ended.
                  - filter:
                      simple: "${header.DroverKind} == 'Job'"
                      steps:
                        - to: work:edges?keyHeader=DroverEdge&after=200ms
              # The edge's list of one kind has completed or failed.
              - simple: "${header.DroverEvent} == 'LISTED'"
                steps:
                  - split:
                      method: {ref: dependents, method: copiesOfKind}
                      steps:
                        - to: direct:drover-queue-in-bulk
                  - to: work:edges?keyHeader=DroverEdge&after=100ms
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverEvent}"}
