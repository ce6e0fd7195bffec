# The kcp dialect, loaded once `drover install --dialect kcp` has run. Its Placements and copies travel through the other
# routes. These wake them when what they read has changed, and write what kcp's users read.

- route:
    id: drover-kcp-inventory-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "SyncTarget.workload.kcp.io,Location.scheduling.kcp.io", status: false, listed: false, keys: true}
      steps:
        - to: work:fleet?key=changed&after=100ms
        - to: work:kcp-locations?key=all&after=200ms
        # It may have begun or ceased to ask for mirrors. A probe of its edge starts or ends the watch.
        - filter:
            simple: "${header.DroverKind} == 'SyncTarget'"
            steps:
              - to: work:edges?keyHeader=DroverName&after=100ms
              - to: work:kcp-volumes?key=all&after=200ms

# A SyncTarget is as Ready as its EdgeCluster, and the mirrors of a lost edge's volumes lose their phase.
- route:
    id: drover-kcp-edge-cluster-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "EdgeCluster.drover.dev", status: true, listed: false, keys: true}
      steps:
        - setBody: {header: DroverName}
        - bean: {ref: kcp, method: syncTargetOf}
        - to: work:kcp-records
        - to: work:kcp-locations?key=all&after=200ms
        - to: work:kcp-volumes?key=all&after=200ms

# Its annotation follows its saved choice at once, so that a script which has waited for a condition finds it.
- route:
    id: drover-kcp-placement-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "Placement.scheduling.kcp.io", status: true, listed: false, keys: true}
      steps:
        - to: work:kcp-records

# Upsync: a volume that an invited edge offers has changed, or the listing of them has.
- route:
    id: drover-kcp-edge-volume-changed
    from:
      uri: watch:originals
      steps:
        - choice:
            when:
              - simple: "${header.DroverEvent} == 'LISTED'"
                steps:
                  - to: work:kcp-volumes?key=all&after=200ms
              - simple: "${header.DroverEvent} in 'CHANGED,STATUS'"
                steps:
                  - to: work:kcp-records?after=100ms
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverEvent}"}
        - setBody: {header: DroverEdge}
        - bean: {ref: kcp, method: syncTargetOf}
        - to: work:kcp-records?after=500ms

# From status.yaml: a hub object of any kind, which has changed, or whose copies have.
- route:
    id: drover-kcp-after-status
    from:
      uri: direct:drover-kcp-after-status
      steps:
        - filter:
            method: {ref: kcp, method: recordPlacementChange}
            steps:
              - to: work:kcp-marks?key=all&after=200ms
        # The pause lets the watch show a status that has just been written.
        - split:
            method: {ref: kcp, method: keysToReconcile}
            steps:
              - to: work:kcp-records?after=100ms

# An object that a Placement has let go of may have no copy to bring it back. However many move, each is looked at once.
- route:
    id: drover-kcp-find-stale-markers
    from:
      uri: work:kcp-marks
      steps:
        - split:
            method: {ref: kcp, method: keysWithStaleMarkers}
            steps:
              - to: work:kcp-records?after=100ms

- route:
    id: drover-kcp-find-stale-mirrors
    from:
      uri: work:kcp-volumes
      steps:
        - split:
            method: {ref: kcp, method: staleMirrors}
            steps:
              - to: work:kcp-records

- route:
    id: drover-kcp-requeue-locations
    from:
      uri: work:kcp-locations
      steps:
        # No write tells that an evictAfter has come. Placements have their own timer, in policies.yaml.
        - setHeader:
            name: DroverDelay
            method: {ref: kcp, method: untilNextEviction}
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:kcp-locations?key=all&afterHeader=DroverDelay
        - split:
            method: {ref: kcp, method: locations}
            steps:
              - to: work:kcp-records

# Marks, mirrors, and the status of SyncTargets, Locations and APIBindings.
- route:
    id: drover-kcp-reconcile-object
    from:
      uri: work:kcp-records?concurrency=8
      steps:
        - setHeader: {name: DroverJob, simple: "${body}"}
        - bean: {ref: kcp, method: nextWrite}
        - to: direct:drover-dialect-write
        - filter:
            header: DroverAgain
            steps:
              - to: work:kcp-records?keyHeader=DroverJob&backoff=true
