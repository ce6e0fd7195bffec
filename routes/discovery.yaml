# Keeps a watch on every kind that the hub serves, also one that appears later. The watches feed hub.yaml.
# The last two routes finish the deletion of Namespaces on the hub.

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

# An APIService that is meant for the edges is never available on the hub, and Kubernetes then finishes the deletion of
# no Namespace. Drover does, once it has seen that the Namespace is empty.
- route:
    id: drover-hub-namespace-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: Namespace, status: true, listed: false, keys: true}
      steps:
        - to: work:hub-namespaces

- route:
    id: drover-finish-hub-namespace
    from:
      uri: work:hub-namespaces?concurrency=4
      steps:
        - filter:
            method: {ref: hubNamespaces, method: isStuck}
            steps:
              - setHeader: {name: DroverObject, simple: "${body}"}
              - bean: {ref: hubNamespaces, method: finishDeletion}
              - choice:
                  when:
                    - simple: "${body} == true"
                      steps:
                        - log: {logName: dev.drover.hub, message: "Finished the deletion of ${header.DroverObject}"}
                  otherwise:
                    steps:
                      - to: work:hub-namespaces?keyHeader=DroverObject&backoff=true
