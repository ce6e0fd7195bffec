# Delivers to pull edges: writes each edge's desired state to its mailbox on the hub, and imports its agent's reports.
# render.yaml feeds it copies. edges.yaml asks it for reports, and to revoke the agent of a deleted EdgeCluster.
# agent.yaml is the other end. The beans are in dev.drover.pull.hub.

- route:
    id: drover-deliver-by-mailbox
    from:
      uri: direct:drover-deliver-by-mailbox
      steps:
        # Records what the mailbox is to say of the copy, and compares that with the agent's last report.
        - bean: {ref: mailboxes, method: recordDesiredState}
        # However many of an edge's copies change meanwhile, each ManifestWork is written once.
        - to: work:mailboxes?keyHeader=DroverEdge&after=50ms
        - to: direct:drover-requeue
        - to: direct:drover-copy-reconciled

# Eight mailboxes at a time. More would only queue in the hub, in front of Drover's own Lease.
- route:
    id: drover-reconcile-mailbox
    from:
      uri: work:mailboxes?maxBulkInFlight=8&sharedServer=true
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        # The ManifestWorks that differ or, once those have landed, the index.
        - bean: {ref: mailboxes, method: planWrites}
        - choice:
            when:
              - simple: "${header.DroverMailboxDue} == 'WORKS'"
                steps:
                  - to: direct:drover-write-mailbox
              - simple: "${header.DroverMailboxDue} == 'INDEX'"
                steps:
                  - to: direct:drover-write-index
              - simple: "${header.DroverDelay} != null"
                steps:
                  - to: work:mailboxes?keyHeader=DroverEdge&afterHeader=DroverDelay
              - simple: "${header.DroverMailboxDue} == 'NOTHING'"
                steps:
                  - split:
                      method: {ref: mailboxes, method: clearWriteProblem}
                      steps:
                        - to: work:copies
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverMailboxDue}"}

- route:
    id: drover-write-mailbox
    from:
      uri: direct:drover-write-mailbox
      steps:
        - split:
            simple: "${body}"
            steps:
              - to: mailbox:write
              - to: "micrometer:counter:drover.mailbox.writes?tags.action=${header.DroverMailboxWrite}&tags.outcome=${header.DroverMailboxOutcome}"
              - split:
                  method: {ref: mailboxes, method: recordResponse}
                  steps:
                    - to: work:copies
        - choice:
            when:
              - method: {ref: mailboxes, method: mustBackOff}
                steps:
                  - to: work:mailboxes?keyHeader=DroverEdge&backoff=true
            otherwise:
              steps:
                - to: work:mailboxes?keyHeader=DroverEdge

# An agent applies a change only once an index lists it. The index carries the hub's counter, which rises first.
- route:
    id: drover-write-index
    from:
      uri: direct:drover-write-index
      steps:
        - doTry:
            steps:
              - bean: {ref: safeguards, method: raiseCounter}
              - bean: {ref: mailboxes, method: stampIndex}
              - to: direct:drover-write-mailbox
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - split:
                      method: {ref: mailboxes, method: recordCounterFailure}
                      steps:
                        - to: work:copies
                  - to: work:mailboxes?keyHeader=DroverEdge&backoff=true

# Makes the hub refuse the agent of a deleted EdgeCluster at once. The hub's garbage collector removes the whole mailbox,
# so one attempt is enough here, but the collector can be over half a minute late, as just after `drover install`.
- route:
    id: drover-revoke-agent
    from:
      uri: direct:drover-revoke-agent
      steps:
        - split:
            method: {ref: mailboxes, method: planRevocation}
            steps:
              - to: mailbox:write

# A ManifestWork, an index or a Lease has changed. A Ready edge's Lease that is only renewed causes no event.
- route:
    id: drover-mailbox-changed
    from:
      uri: mailbox:changes
      steps:
        - to: work:edges

# Reports update the caches as a push edge's watch events do, so observe.yaml handles both alike.
- route:
    id: drover-import-reports
    from:
      uri: direct:drover-import-reports
      steps:
        - split:
            method: {ref: agentReports, method: importReports}
            steps:
              - to: work:copies
        - to: work:mailboxes?keyHeader=DroverEdge
        - setHeader:
            name: DroverDelay
            method: {ref: agentReports, method: nextCheck}
