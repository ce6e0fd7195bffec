# The edge's side of pull mode: mailbox -> desired state -> deliver -> (edge) -> observe -> reports.
# The watches of the mailbox on the hub feed it. `drover agent` loads it with the files that `agent.routes` lists, and
# it gives those the endpoints that the hub's other files would. The beans are in dev.drover.pull.agent.

- route:
    id: drover-agent-mailbox-changed
    from:
      uri: mailbox:changes
      steps:
        - to: work:mailbox?key=own

- route:
    id: drover-agent-mailbox
    from:
      uri: work:mailbox?key=own
      steps:
        - setHeader:
            name: DroverEdge
            method: {ref: agent, method: edge}
        - choice:
            when:
              - method: {ref: acceptor, method: isEdgeReady}
                steps:
                  - to: direct:drover-accept-mailbox
            otherwise:
              steps:
                - to: work:edges?keyHeader=DroverEdge
        - to: work:reports?key=own&after=100ms
        - to: work:lease?key=own&after=100ms

# A complete mailbox is stored on the edge and then applied. The last one stays in force until there is another,
# unless the hub refuses the agent's credentials, or the ledger says that push has taken the edge over.
- route:
    id: drover-accept-mailbox
    from:
      uri: direct:drover-accept-mailbox
      steps:
        - doTry:
            steps:
              - bean: {ref: acceptor, method: loadStored}
              - bean: {ref: acceptor, method: stopIfDismissedOrRefused}
              - bean: {ref: agent, method: chooseMailbox}
              - filter:
                  simple: "${body} != null"
                  steps:
                    - to: direct:drover-apply-mailbox
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: agent, method: recordStoreFailure}
                  - to: work:mailbox?key=own&backoff=true

# Push dismisses only an agent that the ledger names, and a later claim may be impossible: push raises the edge's count,
# or revokes the agent's credentials. So the agent claims the ledger before it stores its first mailbox.
- route:
    id: drover-apply-mailbox
    from:
      uri: direct:drover-apply-mailbox
      steps:
        - choice:
            when:
              - method: {ref: agent, method: mustClaimEdge}
                steps:
                  - bean: {ref: acceptor, method: requestClaim}
                  # The probe writes the ledger, and requeues the mailbox.
                  - to: work:edges?keyHeader=DroverEdge&after=100ms
            otherwise:
              steps:
                - bean: {ref: acceptor, method: store}
                - split:
                    method: {ref: acceptor, method: apply}
                    steps:
                      - to: work:copies

- route:
    id: drover-agent-copies
    from:
      uri: work:copies?concurrency={{drover.edge.concurrency}}&edgeLimits=true
      steps:
        - bean: {ref: agent, method: lookUpDesiredState}
        - to: direct:drover-deliver

# The hub raised its counter before it wrote the index, and the copies carry the index's value.
- route:
    id: drover-raise-counter
    from:
      uri: direct:drover-raise-counter
      steps:
        - removeProperty: {name: DroverRaiseDue}

- route:
    id: drover-agent-edge
    from:
      uri: work:edges
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - bean: {ref: edges, method: rememberState}
        - doTry:
            steps:
              - to: direct:drover-probe-edge
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: edges, method: recordProbeFailure}
        - setHeader:
            name: DroverDelay
            method: {ref: edges, method: nextProbeDelay}
        - to: direct:drover-finish-probe
        - filter:
            method: {ref: acceptor, method: isEdgeReady}
            steps:
              - to: work:mailbox?key=own
        - to: work:lease?key=own&after=100ms

- route:
    id: drover-edge-changed
    from:
      uri: direct:drover-edge-changed
      steps:
        - split:
            method: {ref: dependents, method: copiesOn}
            steps:
              - to: work:copies

- route:
    id: drover-queue-in-bulk
    from:
      uri: direct:drover-queue-in-bulk
      steps:
        - to: work:copies

- route:
    id: drover-copy-reconciled
    from:
      uri: direct:drover-copy-reconciled
      steps:
        - to: direct:drover-batch-status

# However many copies change meanwhile, each ManifestWork gets one report.
- route:
    id: drover-batch-status
    from:
      uri: direct:drover-batch-status
      steps:
        - setBody: {header: DroverCopy}
        # Most copies become ready before their pods need a diagnosis.
        - filter:
            method: {ref: pods, method: startTracking}
            steps:
              - to: work:pods?after=2s
        - bean: {ref: agent, method: recordChange}
        - to: work:reports?key=own&after=100ms

- route:
    id: drover-agent-pods
    from:
      uri: work:pods
      steps:
        - filter:
            method: {ref: pods, method: needsDiagnosis}
            steps:
              - setHeader: {name: DroverCopy, simple: "${body}"}
              - setHeader:
                  name: DroverDelay
                  method: {ref: pods, method: interval}
              - to: work:pods?afterHeader=DroverDelay
              - bean: {ref: pods, method: diagnose}
              - to: direct:drover-batch-status

- route:
    id: drover-agent-reports
    from:
      uri: work:reports
      steps:
        - setHeader:
            name: DroverEdge
            method: {ref: agent, method: edge}
        - bean: {ref: agent, method: planReports}
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:reports?key=own&afterHeader=DroverDelay
        - split:
            simple: "${body}"
            steps:
              - to: mailbox:write
              - bean: {ref: agent, method: recordReport}
              - to: work:reports?key=own&after=500ms
        - to: work:lease?key=own

# Keeps the mailbox's watches running, and renews the Lease: at the hub's interval, and sooner when its payload changes.
- route:
    id: drover-agent-lease
    from:
      uri: work:lease?key=own
      steps:
        - setHeader:
            name: DroverEdge
            method: {ref: agent, method: edge}
        - bean: {ref: agent, method: planRenewal}
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:lease?key=own&afterHeader=DroverDelay
        - split:
            simple: "${body}"
            steps:
              - to: mailbox:write
              - bean: {ref: agent, method: recordRenewal}
              - to: work:lease?key=own
        - split:
            method: {ref: hubConnection, method: logLines}
            steps:
              - log: {logName: dev.drover.agent, message: "${body}"}
