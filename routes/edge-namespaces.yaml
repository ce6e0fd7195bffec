# Finishes the deletion of Drover's own copies of Namespaces on an edge, once they are empty. While a metrics API is
# unavailable, Kubernetes finishes the deletion of no Namespace. The edges' watches feed it. The bean is in
# dev.drover.edge.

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
