# Bookkeeping for hub.yaml: requeues the objects and copies that depend on something which has changed.
# All of this is bulk work, which an edit overtakes. The beans are in the package `placement`.

# The body is the key of a hub object that has changed.
- route:
    id: drover-requeue-dependents
    from:
      uri: direct:drover-requeue-dependents
      steps:
        # An EdgeCluster, or a Secret with an edge's credentials or values, affects that edge.
        - split:
            method: {ref: dependents, method: edgesOf}
            steps:
              - to: work:edges
              - setHeader: {name: DroverEdge, simple: "${body}"}
              - to: direct:drover-edge-changed
        # An EdgeGrant, or the labels of a Namespace, can give a team an edge or take one away.
        - filter:
            method: {ref: grants, method: areAffectedBy}
            steps:
              - to: work:grants?key=changed&after=50ms
        # A RolloutRequest, or a ConfigMap with a policy's revisions, affects that policy's rollout.
        - split:
            method: {ref: rollouts, method: policiesOfStored}
            steps:
              - to: work:rollouts
        # The labels of a Namespace can select the objects in it.
        - split:
            method: {ref: dependents, method: contentsOf}
            steps:
              # A dialect also lists and marks objects that have no copy, whose status nothing else would request.
              - filter:
                  method: {ref: dialects, method: areListening}
                  steps:
                    - to: work:status?after=500ms
              - to: direct:drover-place-in-bulk
        # The record of a Helm release says which objects in other namespaces belong to the release.
        - split:
            method: {ref: dependents, method: selectedByHelmRecord}
            steps:
              - to: direct:drover-place-in-bulk
        # The dependencies of a workload or a custom object go to the same edges as the object itself.
        - split:
            method: {ref: dependents, method: unplacedDependencies}
            steps:
              - to: direct:drover-place-in-bulk

# Drover chooses no edge and withdraws no copy on a partial list, so the end of a list requeues what waited for it.
- route:
    id: drover-kind-synced
    from:
      uri: direct:drover-kind-synced
      steps:
        - to: work:fleet?key=changed&after=100ms
        - to: work:grants?key=changed&after=100ms
        - split:
            method: {ref: dependents, method: awaitingHelmRecords}
            steps:
              - to: direct:drover-place-in-bulk
        - split:
            method: {ref: dependents, method: unplacedDependencies}
            steps:
              - to: direct:drover-place-in-bulk
        - bean: {ref: dependents, method: awaitingListing}
        - split:
            method: {ref: gatewayBacklog, method: takeBulk}
            steps:
              - to: work:copies

# The labels, values or health of the edge in the header DroverEdge have changed, so every policy chooses again.
- route:
    id: drover-edge-changed
    from:
      uri: direct:drover-edge-changed
      steps:
        - setHeader:
            name: DroverFleetDelay
            method: {ref: dependents, method: fleetDelay}
        - to: work:fleet?key=changed&afterHeader=DroverFleetDelay
        - to: direct:drover-requeue-edge

- route:
    id: drover-requeue-edge
    from:
      uri: direct:drover-requeue-edge
      steps:
        - bean: {ref: dependents, method: copiesOn}
        - split:
            method: {ref: gatewayBacklog, method: takeBulk}
            steps:
              - to: direct:drover-queue-in-bulk

- route:
    id: drover-place-in-bulk
    from:
      uri: direct:drover-place-in-bulk
      steps:
        - setProperty: {name: DroverPlaced, simple: "${body}"}
        - enrich:
            expression: {constant: "direct:drover-placement"}
        - split:
            method: {ref: gatewayBacklog, method: takeBulk}
            steps:
              - to: direct:drover-queue-in-bulk
        # An object's status is normally queued by its copies. It has none if its policy has chosen no edge.
        - filter:
            method: {ref: placement, method: hasNoCopies}
            steps:
              - setBody: {exchangeProperty: DroverPlaced}
              - to: work:status

# A copy is delayed while its edge has not listed its kind. The end of that list requeues the copy before the delay ends.
- route:
    id: drover-queue-in-bulk
    from:
      uri: direct:drover-queue-in-bulk
      steps:
        - bean: {ref: placement, method: setWarmupDelay}
        - to: work:copies?afterHeader=DroverDelay
