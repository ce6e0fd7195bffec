# Probes the hub, and keeps a watch on every kind that it serves, also one that appears later. It runs every two
# seconds, and sooner when a CRD or an APIService changes. The watches feed hub.yaml. The beans are in dev.drover.hub.

- route:
    id: drover-discovery
    from:
      uri: work:discovery?key=hub
      steps:
        - doTry:
            steps:
              - bean: {ref: hub, method: probe}
              # Before any watch starts, since Drover restarts if the epoch in the hub's ledger has fallen.
              - bean: {ref: safeguards, method: readLedger}
              - bean: {ref: installedDialects, method: restartIfChanged}
              - filter:
                  method: {ref: hub, method: isDiscoveryDue}
                  steps:
                    - bean: {ref: hub, method: discover}
                    - bean: {ref: hub, method: syncWatches}
            # Drover waits for a hub that does not answer, and leaves all copies as they are.
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: hub, method: recordProbeFailure}
        - to: work:discovery?key=hub&after=2s

- route:
    id: drover-kinds-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "CustomResourceDefinition,APIService", status: true, listed: true, keys: true}
      steps:
        - bean: {ref: hub, method: requestDiscovery}
        - to: work:discovery?key=hub&after=300ms
