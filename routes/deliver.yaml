# Compares an order with what the edge is seen to hold, and makes at most one request. Where more are needed, as to
# adopt an object or to delete a Namespace, the copy goes round again, and is judged afresh each time.

- route:
    id: drover-deliver
    from:
      uri: direct:deliver
      steps:
        - bean: {ref: delivery, method: decide}
        # The hub's counter rises before a change is sent, so that a hub restored from an earlier backup is known to be behind.
        - filter:
            exchangeProperty: DroverRaiseDue
            steps:
              - to: direct:raise-counter
        # A raise that fails is the outcome, and nothing is sent.
        - filter:
            simple: "${header.DroverOutcome} == null"
            steps:
              - choice:
                  when:
                    - simple: "${header.DroverAction} in 'Create,Update,Mark,Adopt,TakeOver,Inspect,Survey,Vet,ReadSchema,TraceJob'"
                      steps:
                        - to: direct:call-edge
                    - simple: "${header.DroverAction} in 'Delete,Release'"
                      steps:
                        - to: direct:remove-copy
                    # Right, Borrow, Rest and Wait take no request.
        - bean: {ref: delivery, method: record}
        - to: direct:follow-up
        - to: direct:fold-copy

# A copy that is deleted or released carries no count, so the edge's ledger takes the count first.
- route:
    id: drover-remove-copy
    from:
      uri: direct:remove-copy
      steps:
        - filter:
            method: {ref: delivery, method: askLedgerForCount}
            steps:
              - to: work:edges?keyHeader=DroverEdge
        - bean: {ref: delivery, method: awaitLedger}
        - filter:
            simple: "${header.DroverOutcome} == null"
            steps:
              - to: direct:call-edge
        - filter:
            simple: "${header.DroverOutcome} == 'Written'"
            steps:
              - log: {logName: dev.drover.withdraw, message: "${header.DroverAction}d ${header.DroverCopy}"}

- route:
    id: drover-call-edge
    from:
      uri: direct:call-edge
      steps:
        # An edge with a limit on requests per second rests before its next copy.
        - to: work:copies?keyHeader=DroverCopy&charge=true
        - to: kamelet:edge-sink?timeout=30s&owner=&edge=
        - bean: {ref: delivery, method: count}

- route:
    id: drover-follow-up
    from:
      uri: direct:follow-up
      steps:
        # When this copy comes round again.
        - choice:
            when:
              - simple: "${header.DroverNext} == 'AWAIT'"
                steps:
                  - to: work:copies?after=10s
              - simple: "${header.DroverNext} == 'AGAIN'"
                steps:
                  - to: work:copies?urgent=true
              - simple: "${header.DroverNext} == 'RETRY'"
                steps:
                  - to: work:copies?backoff=true
              # It has gone, so its Namespace and its CRD may be free to go, and a workload free of its autoscaler.
              - simple: "${header.DroverNext} == 'FORGOTTEN'"
                steps:
                  - split:
                      method: {ref: placement, method: freedBy}
                      steps:
                        - to: work:copies?after=200ms
        # What must be seen to first.
        - choice:
            when:
              - simple: "${header.DroverNeed} == 'NAMESPACE'"
                steps:
                  - split:
                      method: {ref: delivery, method: requireNamespace}
                      steps:
                        - to: work:copies?urgent=true
              - simple: "${header.DroverNeed} == 'EDGE'"
                steps:
                  - to: work:edges?keyHeader=DroverEdge&after=1s
              # A kind goes into the edge's ledger, and is watched, before its first copy.
              - simple: "${header.DroverNeed} == 'KIND'"
                steps:
                  - filter:
                      method: {ref: edges, method: askForKind}
                      steps:
                        - to: work:edges?keyHeader=DroverEdge
        # What follows from its kind. The contents of a Namespace, and the objects of a CRD, may have been waiting.
        - choice:
            when:
              - simple: "${header.DroverKind} == 'Namespace'"
                steps:
                  - split:
                      method: {ref: delivery, method: waitingFor}
                      steps:
                        - to: work:copies
              - simple: "${header.DroverKind} == 'CustomResourceDefinition'"
                steps:
                  - to: work:edges?keyHeader=DroverEdge&after=1s
              # The edge's ledger gets the intent before a Job is created.
              - simple: "${header.DroverKind} == 'Job'"
                steps:
                  - to: work:edges?keyHeader=DroverEdge&after=50ms
