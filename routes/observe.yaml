# Follows the copies on the edges: drift goes back to delivery, and status goes on to the hub.

- route:
    id: drover-observe
    from:
      uri: kamelet:edge-source
      parameters: {kinds: "*", owner: "", status: true, listed: true, keys: true}
      steps:
        - choice:
            when:
              # A copy has appeared, gone, or changed in a field that Drover owns. That includes Drover's own
              # writes, which count as applied only once they are seen here.
              - simple: "${header.DroverEvent} == 'CHANGED'"
                steps:
                  - to: work:copies?urgent=true
              - simple: "${header.DroverEvent} == 'STATUS'"
                steps:
                  - bean: {ref: placement, method: sourceOf}
                  - to: direct:fold
                  # The edge's ledger notes how a Job ended.
                  - filter:
                      simple: "${header.DroverKind} == 'Job'"
                      steps:
                        - to: work:edges?keyHeader=DroverEdge&after=200ms
            # LISTED: now it is known what the edge holds of this kind, or why that cannot be known.
            otherwise:
              steps:
                - split:
                    method: {ref: placement, method: copiesOfKind}
                    steps:
                      - to: direct:queue-in-bulk
                - to: work:edges?keyHeader=DroverEdge&after=100ms
