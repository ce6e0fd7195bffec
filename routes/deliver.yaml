# Step 3 of hub -> render -> deliver -> observe -> status.
#
# Compares the desired state of a copy with its observed state, and makes at most one request to the edge. Where more
# requests are needed, as to adopt an object or to delete a Namespace, the copy is requeued and reconciled afresh.
# An agent loads this file too. The beans are in the package `delivery`.

- route:
    id: drover-deliver
    from:
      uri: direct:drover-deliver
      steps:
        - bean: {ref: delivery, method: planAction}
        # The hub's counter rises before a change is sent, so that a hub restored from an older backup can be detected.
        - filter:
            exchangeProperty: DroverRaiseDue
            steps:
              - to: direct:drover-raise-counter
        - choice:
            when:
              # The counter could not be raised. That failure is the outcome, and nothing is sent.
              - simple: "${header.DroverRequestOutcome} != null"
                steps: []
              # The copy is in sync, or is waiting for something.
              - simple: "${header.DroverAction} in 'InSync,Wait,NoOp,UseExistingNamespace'"
                steps: []
              - simple: "${header.DroverAction} in 'Create,Update,Mark,Adopt,TakeOver,Inspect,Survey,Vet,ReadSchema,TraceJob'"
                steps:
                  - to: direct:drover-call-edge
              # The edge has opened a Namespace of its own to a team, and that must enforce the grant's level.
              - simple: "${header.DroverAction} == 'EnforcePodSecurity'"
                steps:
                  - to: direct:drover-call-edge
              - simple: "${header.DroverAction} in 'Delete,Release'"
                steps:
                  - to: direct:drover-remove-copy
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverAction}"}
        - bean: {ref: delivery, method: recordOutcome}
        - to: direct:drover-requeue
        - to: direct:drover-copy-reconciled

- route:
    id: drover-call-edge
    from:
      uri: direct:drover-call-edge
      steps:
        # An edge that limits its requests per second pauses before its next copy.
        - bean: {ref: queues, method: countEdgeRequest}
        - to: kamelet:edge-sink?timeout=30s&owner=&edge=
        - bean: {ref: delivery, method: countRequest}

# A deleted or released copy can no longer carry the hub's counter, so the edge's ledger records the counter first.
- route:
    id: drover-remove-copy
    from:
      uri: direct:drover-remove-copy
      steps:
        - filter:
            method: {ref: delivery, method: requestLedgerWrite}
            steps:
              - to: work:edges?keyHeader=DroverEdge
        - bean: {ref: delivery, method: awaitLedgerWrite}
        - filter:
            simple: "${header.DroverRequestOutcome} == null"
            steps:
              - to: direct:drover-call-edge
        - filter:
            simple: "${header.DroverRequestOutcome} == 'Written'"
            steps:
              - log: {logName: dev.drover.withdraw, message: "${header.DroverAction}d ${header.DroverCopy}"}
