# The KubeStellar dialect, loaded once `drover install --dialect kubestellar` has run. Its policies and copies travel
# through the other routes. These wake them when what they read has changed, and write what KubeStellar's users read.

# A ManagedCluster's labels choose its edge. They, its annotations and a ConfigMap are the data of templates.
- route:
    id: drover-kubestellar-inventory-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "ManagedCluster,ConfigMap", status: false, listed: false, keys: true}
      steps:
        - split:
            method: {ref: kubestellar, method: edgesOf}
            steps:
              - setHeader: {name: DroverEdge, simple: "${body}"}
              - to: direct:drover-edge-changed

# A script may read a policy's Binding right after applying the policy, so it is made at once and filled later.
- route:
    id: drover-kubestellar-policy-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "BindingPolicy.control.kubestellar.io", status: false, listed: false, keys: true}
      steps:
        - split:
            method: {ref: kubestellar, method: missingBinding}
            steps:
              - to: work:kubestellar-records

- route:
    id: drover-kubestellar-transform-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "CustomTransform.control.kubestellar.io", status: true, listed: false, keys: true}
      steps:
        - to: work:kubestellar-records
        - filter:
            simple: "${header.DroverEvent} == 'CHANGED'"
            steps:
              - to: work:kubestellar-transforms?key=changed&after=100ms

# However many change together, each copy is looked at once. Each transform's status names the others of its resource.
- route:
    id: drover-kubestellar-apply-transforms
    from:
      uri: work:kubestellar-transforms
      steps:
        - split:
            method: {ref: kubestellar, method: selectedObjects}
            steps:
              - to: direct:drover-place-in-bulk
        - split:
            method: {ref: kubestellar, method: transforms}
            steps:
              - to: work:kubestellar-records

- route:
    id: drover-kubestellar-collector-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "StatusCollector.control.kubestellar.io", status: true, listed: false, keys: true}
      steps:
        - to: work:kubestellar-queries
        - split:
            method: {ref: kubestellar, method: policiesUsing}
            steps:
              - to: work:status?after=500ms

# From status.yaml: a hub object of any kind, which has changed, or whose copies have.
- route:
    id: drover-kubestellar-after-status
    from:
      uri: direct:drover-kubestellar-after-status
      steps:
        - split:
            method: {ref: kubestellar, method: recordPolicyChange}
            steps:
              - to: work:status
        - split:
            method: {ref: kubestellar, method: bindingsOf}
            steps:
              - setHeader:
                  name: DroverDelay
                  method: {ref: kubestellar, method: bindingDelay}
              - to: work:kubestellar-records?afterHeader=DroverDelay
        - split:
            method: {ref: kubestellar, method: trackCombinedStatuses}
            steps:
              - to: work:kubestellar-queries?after=500ms
        # Its labels follow its status: they are what tells a restart that the status is to be emptied.
        - filter:
            simple: "${header.DroverStatusDecision} == 'None' || ${header.DroverHubOutcome} == 'WRITTEN'"
            steps:
              - filter:
                  method: {ref: kubestellar, method: mayNeedMarkerWrite}
                  steps:
                    - to: work:kubestellar-records

# Bindings, marks, and the status of CustomTransforms.
- route:
    id: drover-kubestellar-reconcile-object
    from:
      uri: work:kubestellar-records?concurrency=4
      steps:
        - setHeader: {name: DroverJob, simple: "${body}"}
        - bean: {ref: kubestellar, method: nextWrite}
        - to: direct:drover-dialect-write
        - filter:
            header: DroverAgain
            steps:
              - to: work:kubestellar-records?keyHeader=DroverJob&backoff=true

# CombinedStatuses, and the status of StatusCollectors. Users' expressions have these threads to themselves, and a policy
# takes only one of them.
- route:
    id: drover-kubestellar-dispatch-query
    from:
      uri: work:kubestellar-queries?threads=4
      steps:
        - choice:
            when:
              - method: {ref: kubestellar, method: isCostly}
                steps:
                  - to: work:kubestellar-costly-queries
            otherwise:
              steps:
                - to: direct:drover-kubestellar-run-query

# Collectors that have proved costly share one thread, so however many there are, they delay only each other.
- route:
    id: drover-kubestellar-run-costly-query
    from:
      uri: work:kubestellar-costly-queries
      steps:
        - to: direct:drover-kubestellar-run-query

- route:
    id: drover-kubestellar-run-query
    from:
      uri: direct:drover-kubestellar-run-query
      steps:
        - setHeader: {name: DroverJob, simple: "${body}"}
        - bean: {ref: kubestellar, method: nextQueryWrite}
        - to: direct:drover-dialect-write
        - filter:
            header: DroverAgain
            steps:
              - to: work:kubestellar-queries?keyHeader=DroverJob&backoff=true
