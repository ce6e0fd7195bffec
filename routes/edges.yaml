# Keeps in touch with each edge: on any change to its EdgeCluster, credentials or mailbox, and every few seconds.

- route:
    id: drover-edges
    from:
      uri: work:edges?threads=2
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - bean: {ref: edges, method: begin}
        # Its EdgeCluster is gone, or has gone from push to pull or back. Nothing on the edge is touched.
        - bean: {ref: transports, method: resetIfSwitched}
        - bean: {ref: transports, method: select}
        - choice:
            when:
              - simple: "${header.DroverTransport} == 'PULL'"
                steps:
                  - filter:
                      method: {ref: mailboxWatches, method: arePending}
                      steps:
                        - to: work:mailroom?key=hub
                  - to: direct:drover-import-reports
              - simple: "${header.DroverTransport} == 'PUSH'"
                steps:
                  - to: direct:drover-contact-edge
              # The EdgeCluster is deleted.
              - simple: "${header.DroverTransport} == null"
                steps:
                  - to: direct:drover-edge-changed
                  - stop: {}
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverTransport}"}
        - to: direct:drover-finish-probe
        - bean: {ref: status, method: edgeCluster}
        - to: work:status

- route:
    id: drover-contact-edge
    from:
      uri: direct:drover-contact-edge
      steps:
        - doTry:
            steps:
              - filter:
                  method: {ref: edges, method: needsCredentials}
                  steps:
                    - to: kubernetes-secrets:hub?operation=getSecret
                    - bean: {ref: edges, method: connect}
              - to: direct:drover-probe-edge
              # Objects of the edge's own that a dialect asks to be shown. They feed its routes.
              - bean: {ref: edges, method: watchOriginals}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: edges, method: lose}
        - setHeader:
            name: DroverDelay
            method: {ref: edges, method: nextProbe}

# Three watches follow every mailbox. They feed mailbox.yaml.
- route:
    id: drover-mailroom
    from:
      uri: work:mailroom?key=hub
      steps:
        - bean: {ref: mailboxWatches, method: startOrStop}
        - to: work:mailroom?key=hub&after=2s
