# Keeps in touch with each edge: on any change to its EdgeCluster, credentials or mailbox, and every few seconds.

- route:
    id: drover-edges
    from:
      uri: work:edges?threads=2
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - bean: {ref: edges, method: begin}
        # Its EdgeCluster is gone, or has gone from push to pull or back. Nothing on the edge is touched.
        - bean: {ref: pull, method: dropOtherWays}
        - choice:
            when:
              - method: {ref: pull, method: isPull}
                steps:
                  - filter:
                      method: {ref: pull, method: isUnwatched}
                      steps:
                        - to: work:mailroom?key=hub
                  - to: direct:drover-import-reports
              - method: {ref: edges, method: isJoined}
                steps:
                  - to: direct:drover-contact-edge
            otherwise:
              steps:
                - to: direct:drover-edge-changed
                - stop: {}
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
        - bean: {ref: pull, method: follow}
        - to: work:mailroom?key=hub&after=2s
