# Keeps in touch with each edge: on any change to its EdgeCluster or credentials, and every few seconds.

- route:
    id: drover-edges
    from:
      uri: work:edges?threads=2
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - choice:
            when:
              - method: {ref: edges, method: isJoined}
                steps:
                  - to: direct:contact-edge
                  - setHeader:
                      name: DroverNextProbe
                      method: {ref: edges, method: nextProbe}
                  - to: work:edges?keyHeader=DroverEdge&afterHeader=DroverNextProbe
                  - filter:
                      method: {ref: edges, method: hasChanged}
                      steps:
                        - to: direct:edge-changed
                  - split:
                      method: {ref: edges, method: news}
                      steps:
                        - log: {logName: dev.drover.edges, message: "${body}"}
                  - bean: {ref: status, method: edgeCluster}
                  - to: work:status
            # Its EdgeCluster is gone. Nothing on the edge is touched.
            otherwise:
              steps:
                - bean: {ref: edges, method: forget}
                - to: direct:edge-changed

- route:
    id: drover-contact-edge
    from:
      uri: direct:contact-edge
      steps:
        - doTry:
            steps:
              - filter:
                  method: {ref: edges, method: needsCredentials}
                  steps:
                    - to: kubernetes-secrets:hub?operation=getSecret
                    - bean: {ref: edges, method: connect}
              # The probe reads the edge's ledger.
              - bean: {ref: edges, method: probe}
              - filter:
                  method: {ref: edges, method: isDiscoveryDue}
                  steps:
                    - bean: {ref: edges, method: discover}
              - bean: {ref: edges, method: writeLedger}
              # The watches feed observe.yaml.
              - bean: {ref: edges, method: watch}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: edges, method: lose}
