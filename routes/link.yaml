# One probe of an edge that there is a client for, by the hub's side or by the edge's agent.

- route:
    id: drover-probe-edge
    from:
      uri: direct:probe-edge
      steps:
        # The probe reads the edge's ledger.
        - bean: {ref: edges, method: probe}
        - filter:
            method: {ref: edges, method: isDiscoveryDue}
            steps:
              - bean: {ref: edges, method: discover}
        - bean: {ref: edges, method: writeLedger}
        # The watches feed observe.yaml.
        - bean: {ref: edges, method: watch}

- route:
    id: drover-probed-edge
    from:
      uri: direct:probed-edge
      steps:
        - to: work:edges?keyHeader=DroverEdge&afterHeader=DroverDelay
        - filter:
            method: {ref: edges, method: hasChanged}
            steps:
              - to: direct:edge-changed
        - split:
            method: {ref: edges, method: news}
            steps:
              - log: {logName: dev.drover.edges, message: "${body}"}
