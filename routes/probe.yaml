# Probes one edge that there is a client for: reads its ledger, runs discovery, and keeps a watch on each kind in the
# ledger. edges.yaml calls it for a push edge, and agent.yaml for the agent's own. The beans are in dev.drover.edge.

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
              - to: direct:drover-discover-edge
        - bean: {ref: edges, method: refuseDuplicate}
        - bean: {ref: edges, method: loadLedger}
        # The ledger names a kind before the kind is watched or a copy is sent, so a restart finds every copy.
        - to: direct:drover-update-edge-ledger
        # The watches feed observe.yaml.
        - bean: {ref: edges, method: syncWatches}

- route:
    id: drover-discover-edge
    from:
      uri: direct:drover-discover-edge
      steps:
        # The result has the kinds that copies are waiting for and whose discovery has changed.
        - bean: {ref: edges, method: discover}
        - split:
            simple: "${body}"
            steps:
              - split:
                  method: {ref: dependents, method: copiesOfKind}
                  steps:
                    - to: direct:drover-queue-in-bulk
              - to: work:edges?keyHeader=DroverEdge&after=100ms
        # Without a ledger, any kind may have copies.
        - bean: {ref: edges, method: searchForCopies}

# Follows each probe, whether or not it failed: schedules the next, and acts on a change of the edge's health.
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
            method: {ref: edges, method: describeHealthChange}
            steps:
              - log: {logName: dev.drover.edges, message: "${body}"}
