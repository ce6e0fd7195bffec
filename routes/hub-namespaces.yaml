# Finishes the deletion of Namespaces on the hub, once they are empty. An APIService that is meant for the edges is
# never available on the hub, and Kubernetes then finishes the deletion of no Namespace. The hub's watch of Namespaces
# feeds it. The bean is in dev.drover.hub.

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
