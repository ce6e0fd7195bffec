# The sink for pull edges. Orders that have passed the gates go out through a mailbox, and reports come back.
# agent.yaml is the other end.

- route:
    id: drover-deliver-by-mailbox
    from:
      uri: direct:drover-deliver-by-mailbox
      steps:
        # Notes what the mailbox is to say of the copy, and compares the order with the agent's last report.
        - bean: {ref: mailboxes, method: post}
        # However many of an edge's copies change meanwhile, each ManifestWork is written once.
        - to: work:mailboxes?keyHeader=DroverEdge&after=50ms
        - to: direct:drover-requeue
        - to: direct:drover-copy-reconciled

# Eight mailboxes at a time. More would only queue in the hub, in front of Drover's own Lease.
- route:
    id: drover-mailbox
    from:
      uri: work:mailboxes?maxBulkInFlight=8&sharedServer=true
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        # The ManifestWorks that differ or, once those have landed, the index.
        - bean: {ref: mailboxes, method: dispatch}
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
                      method: {ref: mailboxes, method: settle}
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
                  method: {ref: mailboxes, method: record}
                  steps:
                    - to: work:copies
        - choice:
            when:
              - method: {ref: mailboxes, method: mustRest}
                steps:
                  - to: work:mailboxes?keyHeader=DroverEdge&backoff=true
            otherwise:
              steps:
                - to: work:mailboxes?keyHeader=DroverEdge

# An agent takes a change only with an index. That carries the hub's counter, which rises first.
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
                      method: {ref: mailboxes, method: withhold}
                      steps:
                        - to: work:copies
                  - to: work:mailboxes?keyHeader=DroverEdge&backoff=true

# A ManifestWork, an index or a Lease has changed. A mere renewal of a Ready edge's Lease is no news.
- route:
    id: drover-mailbox-news
    from:
      uri: mailbox:news
      steps:
        - to: work:edges

# Reports go into the store as an edge's watch would put them, and so on to observe.yaml.
- route:
    id: drover-import-reports
    from:
      uri: direct:drover-import-reports
      steps:
        - split:
            method: {ref: mailboxes, method: collect}
            steps:
              - to: work:copies
        - to: work:mailboxes?keyHeader=DroverEdge
        - setHeader:
            name: DroverDelay
            method: {ref: mailboxes, method: nextLook}
