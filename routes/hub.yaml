# Where an object's journey starts: hub -> render -> deliver -> (edge) -> observe -> status.
#
# An event carries a key, and is only a hint to look again. Each later step reads the store as it is by then.

- route:
    id: drover-hub
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "*", status: true, listed: true, keys: true}
      steps:
        - choice:
            when:
              - simple: "${header.DroverEvent} == 'LISTED'"
                steps:
                  - to: direct:kind-listed
              # A change of status alone skips placement.
              - simple: "${header.DroverEvent} == 'STATUS'"
                steps:
                  # A hook for deletion, rollback or test that has ended leaves the mailboxes of edges that lack it.
                  - split:
                      method: {ref: placement, method: copiesOfExpiredHook}
                      steps:
                        - to: work:copies
                  - to: direct:fold
              - method: {ref: placement, method: isPolicy}
                steps:
                  - to: work:policies
                  # Until now, it may have been holding copies whose objects are gone.
                  - split:
                      method: {ref: placement, method: unwanted}
                      steps:
                        - to: work:copies
            otherwise:
              steps:
                - to: direct:object-changed

- route:
    id: drover-object-changed
    from:
      uri: direct:object-changed
      steps:
        # The counter must rise before the change is sent. That write starts now, and runs beside placement and render.
        - bean: {ref: safeguards, method: startRaise}
        - setHeader: {name: DroverObject, simple: "${body}"}
        # An EdgeCluster, or a Secret with an edge's credentials or values.
        - split:
            method: {ref: placement, method: edgesOf}
            steps:
              - to: work:edges
              - setHeader: {name: DroverEdge, simple: "${body}"}
              - to: direct:edge-changed
        # A Namespace, whose labels can select the objects in it.
        - split:
            method: {ref: placement, method: contentsOf}
            steps:
              # A dialect lists and marks also an object that has no copy to bring it to the fold.
              - filter:
                  method: {ref: dialects, method: areListening}
                  steps:
                    - to: work:status?after=500ms
              - to: direct:place-in-bulk
        # The record of a Helm release, which says which objects in other namespaces are part of the release.
        - split:
            method: {ref: placement, method: selectedByHelmRecord}
            steps:
              - to: direct:place-in-bulk
        # A workload or a custom object, whose dependencies go where it does.
        - split:
            method: {ref: placement, method: dependencies}
            steps:
              - to: direct:place-in-bulk
        # Any object: one key for each edge that should hold it, or does. An edit overtakes bulk work.
        - enrich:
            expression: {constant: "direct:placement"}
        - split:
            simple: "${body}"
            steps:
              - to: work:copies?urgent=true
        - setBody: {header: DroverObject}
        - to: direct:fold

- route:
    id: drover-edge-changed
    from:
      uri: direct:edge-changed
      steps:
        - to: work:fleet?key=changed&after=100ms
        - to: direct:review-edge

- route:
    id: drover-review-edge
    from:
      uri: direct:review-edge
      steps:
        - split:
            method: {ref: placement, method: copiesOn}
            steps:
              - to: direct:queue-in-bulk

- route:
    id: drover-place-in-bulk
    from:
      uri: direct:place-in-bulk
      steps:
        - enrich:
            expression: {constant: "direct:placement"}
        - split:
            simple: "${body}"
            steps:
              - to: direct:queue-in-bulk

# A copy whose edge has yet to list its kind could only wait. The listing wakes it sooner than this delay.
- route:
    id: drover-queue-in-bulk
    from:
      uri: direct:queue-in-bulk
      steps:
        - bean: {ref: placement, method: schedule}
        - to: work:copies?afterHeader=DroverDelay

- route:
    id: drover-placement
    from:
      uri: direct:placement
      steps:
        - bean: {ref: placement, method: lookUp}

# Nothing is chosen or withdrawn on a partial listing, so a listing that ends wakes what waited for it.
- route:
    id: drover-kind-listed
    from:
      uri: direct:kind-listed
      steps:
        - to: work:fleet?key=changed&after=100ms
        - split:
            method: {ref: placement, method: awaitingHelmRecords}
            steps:
              - to: direct:place-in-bulk
        - split:
            method: {ref: placement, method: dependencies}
            steps:
              - to: direct:place-in-bulk
        - split:
            method: {ref: placement, method: awaiting}
            steps:
              - to: work:copies
