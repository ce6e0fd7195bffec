# The KubeStellar dialect, loaded once `drover install --dialect kubestellar` has run. The core routes schedule its
# policies and deliver their copies. These routes requeue policies and copies when their inputs change, and write the
# Bindings, labels and CombinedStatuses that KubeStellar's users read.

# A ManagedCluster's labels decide which policies choose its edge. Its labels and annotations, and the edge's properties
# ConfigMap, are also the data of templates.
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

# A script may read a policy's Binding right after applying the policy, so the Binding is created at once and filled in
# later.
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

# A CustomTransform's status is always reconciled, and an edit of its spec also renders the copies again.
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

# Requeues each copy once, however many CustomTransforms changed together. Requeues every transform too, since its
# status names the other transforms of its resource.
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

# A StatusCollector's errors show in its own status, and in the status of each policy that names it.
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

# status.yaml calls this route with the key of any hub object that has changed, or whose copies have.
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
        # An object's labels are written after its status, since they tell a restarted Drover to empty that status.
        - filter:
            simple: "${header.DroverStatusDecision} == 'None' || ${header.DroverHubOutcome} == 'WRITTEN'"
            steps:
              - filter:
                  method: {ref: kubestellar, method: mayNeedMarkerWrite}
                  steps:
                    - to: work:kubestellar-records

# Makes the next write to one hub object: a Binding, the status of a CustomTransform, or any other object's markers.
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

# Reconciles CombinedStatuses, and the status of StatusCollectors. Users' CEL expressions run only on the threads of
# this queue and the next, and one policy takes only one thread at a time.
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

# Runs the collectors of one CombinedStatus, or validates one StatusCollector, and writes the result.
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
