# Mirrors on the hub the ConfigMaps and Secrets of the edges that a Propagation's `collect` rules match.
#
#   the rules or the edges ──▶ work:collectors ──▶ work:collections ──▶ work:mirrors ──▶ the hub
#   an edge's watches of metadata ─────────────────────▲      └──▶ work:mirror-namespaces
#
# A watch only says what to look at. Each write follows a fresh read of the original and of its mirror.
# The beans are in dev.drover.collect.

# policies.yaml adds this key after any policy has chosen its edges, as each does when an edge's health changes.
- route:
    id: drover-collectors
    from:
      uri: work:collectors
      steps:
        - split:
            method: {ref: collections, method: outdatedEdges}
            steps:
              - to: work:collections

# A mirror that is edited or deleted on the hub is put right. After a start, this also finds those that have no rule.
- route:
    id: drover-mirror-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "Namespace,ConfigMap,Secret", status: true, listed: false, keys: true}
      steps:
        - split:
            method: {ref: collections, method: edgesOf}
            steps:
              - to: work:collections?after=200ms
        - split:
            method: {ref: collections, method: mirrorsNamed}
            steps:
              - to: work:mirrors?after=500ms

# One edge. Its watches add its key too. Unless one of them has ended, this route makes no request.
- route:
    id: drover-collections
    from:
      uri: work:collections
      steps:
        - bean: {ref: collections, method: refresh}
        - choice:
            when:
              - simple: "${header.DroverDelay} != null"
                steps:
                  - to: work:collections?afterHeader=DroverDelay
            otherwise:
              steps:
                - to: work:mirror-namespaces?after=2s
        # The delay keeps an original that changes all the time to two writes a second on the hub.
        - split:
            method: {ref: collections, method: dueMirrors}
            steps:
              - to: work:mirrors?after=500ms
        - split:
            method: {ref: collections, method: recordProblems}
            steps:
              - to: work:status?after=500ms

# One mirror. Only these exchanges hold an original's data, so their number bounds the memory that collecting takes.
- route:
    id: drover-mirrors
    from:
      uri: work:mirrors?concurrency=2&maxBulkInFlight=24&sharedServer=true
      steps:
        - filter:
            method: {ref: mirrors, method: begin}
            steps:
              - bean: {ref: mirrors, method: readOriginal}
              - bean: {ref: mirrors, method: readMirror}
              - bean: {ref: mirrors, method: planWrite}
              - filter:
                  simple: "${header.DroverHubWrite} == 'Write'"
                  steps:
                    - to: apply:hub
                    - split:
                        method: {ref: mirrors, method: recordResult}
                        steps:
                          - log: {logName: dev.drover.collect, loggingLevel: WARN, message: "${body}"}
              - filter:
                  method: {ref: mirrors, method: finish}
                  steps:
                    - to: work:mirrors?keyHeader=DroverMirror&backoff=true
              - to: work:collections?keyHeader=DroverEdge&after=200ms

# An edge has neither rules nor mirrors. Its Namespace stays for as long as it holds anyone else's object.
- route:
    id: drover-mirror-namespaces
    from:
      uri: work:mirror-namespaces?maxBulkInFlight=4&sharedServer=true
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - filter:
            method: {ref: mirrorNamespaces, method: isObsolete}
            steps:
              - choice:
                  when:
                    - method: {ref: mirrorNamespaces, method: seemsEmpty}
                      steps:
                        - to: direct:drover-delete-mirror-namespace
                  otherwise:
                    steps:
                      - to: work:mirror-namespaces?after=10s

- route:
    id: drover-delete-mirror-namespace
    from:
      uri: direct:drover-delete-mirror-namespace
      steps:
        - bean: {ref: mirrorNamespaces, method: confirmEmpty}
        - choice:
            when:
              - simple: "${body} == true"
                steps:
                  - split:
                      method: {ref: mirrorNamespaces, method: deletion}
                      steps:
                        - to: apply:hub
                        - bean: {ref: mirrorNamespaces, method: requireDeleted}
            # It holds a kind that Drover does not watch, such as a Lease, and only these lists can show that gone.
            otherwise:
              steps:
                - to: work:mirror-namespaces?keyHeader=DroverEdge&after=5m
