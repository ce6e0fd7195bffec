# The kcp dialect, loaded once `drover install --dialect kcp` has run. The core routes schedule its Placements and
# deliver their copies. These routes requeue a Placement when its inputs change, and write the status, state labels and
# volume mirrors that kcp's users read.

# A SyncTarget or a Location has changed, so Placements are scheduled again.
- route:
    id: drover-kcp-inventory-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "SyncTarget.workload.kcp.io,Location.scheduling.kcp.io", status: false, listed: false, keys: true}
      steps:
        - to: work:fleet?key=changed&after=100ms
        - to: work:kcp-locations?key=all&after=200ms
        # A SyncTarget may have turned upsync on or off. The next probe of its edge starts or stops the watch.
        - filter:
            simple: "${header.DroverKind} == 'SyncTarget'"
            steps:
              - to: work:edges?keyHeader=DroverName&after=100ms
              - to: work:kcp-volumes?key=all&after=200ms

# A SyncTarget is Ready when its EdgeCluster is, and the mirrors of a lost edge's volumes turn Pending.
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

# A Placement's annotation follows its saved decision at once, so that a script which has waited for a condition finds
# the annotation too.
- route:
    id: drover-kcp-placement-changed
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "Placement.scheduling.kcp.io", status: true, listed: false, keys: true}
      steps:
        - to: work:kcp-records

# Upsync: a volume that an edge offers has changed, or the list of such volumes has completed or failed.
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

# status.yaml calls this route with the key of any hub object that has changed, or whose copies have.
- route:
    id: drover-kcp-after-status
    from:
      uri: direct:drover-kcp-after-status
      steps:
        - filter:
            method: {ref: kcp, method: recordPlacementChange}
            steps:
              - to: work:kcp-marks?key=all&after=200ms
        # The delay lets the watch deliver a status that has just been written.
        - split:
            method: {ref: kcp, method: keysToReconcile}
            steps:
              - to: work:kcp-records?after=100ms

# An object that a Placement no longer selects may have no copy whose change would requeue it, so this route scans the
# hub. One scan covers all the Placements that changed together.
- route:
    id: drover-kcp-find-stale-markers
    from:
      uri: work:kcp-marks
      steps:
        - split:
            method: {ref: kcp, method: keysWithStaleMarkers}
            steps:
              - to: work:kcp-records?after=100ms

# Requeues each PersistentVolume whose mirror on the hub is missing, outdated or no longer wanted.
- route:
    id: drover-kcp-find-stale-mirrors
    from:
      uri: work:kcp-volumes
      steps:
        - split:
            method: {ref: kcp, method: staleMirrors}
            steps:
              - to: work:kcp-records

# Requeues every Location, since its status counts the SyncTargets that are available.
- route:
    id: drover-kcp-requeue-locations
    from:
      uri: work:kcp-locations
      steps:
        # No watch event marks the moment of an evictAfter. Placements have their own timer, in policies.yaml.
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

# Makes the next write to one hub object: its markers, a volume's mirror, or the status of a SyncTarget, a Location or
# an APIBinding.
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
