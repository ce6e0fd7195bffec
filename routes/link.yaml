# One probe of an edge that there is a client for, by the hub's side or by the edge's agent. The last two routes finish
# the deletion of Namespaces on that edge.

- route:
    id: drover-probe-edge
    from:
      uri: direct:drover-probe-edge
      steps:
        # The probe reads the edge's ledger.
        - bean: {ref: edges, method: probe}
        - filter:
            method: {ref: edges, method: isDiscoveryDue}
            steps:
              - bean: {ref: edges, method: discover}
              # Without a ledger, any kind may have copies.
              - bean: {ref: edges, method: searchForCopies}
        - bean: {ref: edges, method: loadLedger}
        # Creates any new page for Job records, writes the ledger that counts the pages, and then writes the pages.
        - bean: {ref: edges, method: writeLedger}
        # The watches feed observe.yaml.
        - bean: {ref: edges, method: watch}

- route:
    id: drover-finish-probe
    from:
      uri: direct:drover-finish-probe
      steps:
        - to: work:edges?keyHeader=DroverEdge&afterHeader=DroverDelay
        - filter:
            method: {ref: edges, method: hasChanged}
            steps:
              - to: direct:drover-edge-changed
        - split:
            method: {ref: edges, method: news}
            steps:
              - log: {logName: dev.drover.edges, message: "${body}"}

# While a metrics API is unavailable, Kubernetes finishes the deletion of no Namespace. Drover does for its own copies,
# once it has seen that they are empty.
- route:
    id: drover-edge-namespace-changed
    from:
      uri: kamelet:edge-source
      parameters: {kinds: Namespace, owner: "", status: true, listed: false, keys: true}
      steps:
        - to: work:edge-namespaces

- route:
    id: drover-finish-edge-namespace
    from:
      uri: work:edge-namespaces
      steps:
        - filter:
            method: {ref: edgeNamespaces, method: isStuck}
            steps:
              - setHeader: {name: DroverCopy, simple: "${body}"}
              - bean: {ref: edgeNamespaces, method: finishDeletion}
              - choice:
                  when:
                    - simple: "${body} == true"
                      steps:
                        - log: {logName: dev.drover.withdraw, message: "Finished the deletion of ${header.DroverCopy}"}
                  otherwise:
                    steps:
                      - to: work:edge-namespaces?keyHeader=DroverCopy&backoff=true
