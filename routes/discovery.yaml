# Keeps a watch on every kind that the hub serves, also one that appears later. The watches feed hub.yaml.

- route:
    id: drover-discovery
    from:
      uri: work:discovery?key=hub
      steps:
        - doTry:
            steps:
              - bean: {ref: hub, method: probe}
              # Before any watch starts, since a counter that has fallen makes Drover start afresh.
              - bean: {ref: safeguards, method: readLedger}
              - bean: {ref: installed, method: check}
              - filter:
                  method: {ref: hub, method: isDiscoveryDue}
                  steps:
                    - bean: {ref: hub, method: discover}
                    - bean: {ref: hub, method: follow}
            # A hub that goes away is waited for.
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: hub, method: lose}
        - to: work:discovery?key=hub&after=2s

- route:
    id: drover-kinds-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "CustomResourceDefinition,APIService", status: true, listed: true, keys: true}
      steps:
        - bean: {ref: hub, method: expectChange}
        - to: work:discovery?key=hub&after=300ms
