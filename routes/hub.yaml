# Step 1 of hub -> render -> deliver -> observe -> status.
#
# Turns a change on the hub into one key on work:copies for each edge that should hold the object, or does hold it.
# A watch event carries only a key. Every later step reads the caches as they are when it runs.
# The beans are in the package `placement`. dependents.yaml requeues the other objects that a change affects.

- route:
    id: drover-hub
    from:
      uri: kamelet:hub-source
      parameters: {kinds: "*", status: true, listed: true, keys: true}
      steps:
        - choice:
            when:
              - simple: "${header.DroverEvent} == 'CHANGED'"
                steps:
                  - choice:
                      when:
                        - method: {ref: dependents, method: isPolicy}
                          steps:
                            - to: direct:drover-policy-changed
                      otherwise:
                        steps:
                          - to: direct:drover-object-changed
              - simple: "${header.DroverEvent} == 'STATUS'"
                steps:
                  - to: direct:drover-hub-status-changed
              - simple: "${header.DroverEvent} == 'LISTED'"
                steps:
                  - to: direct:drover-kind-synced
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverEvent}"}

- route:
    id: drover-object-changed
    from:
      uri: direct:drover-object-changed
      steps:
        # The hub's counter must rise before the change is sent. That write starts here, and runs beside the render.
        - bean: {ref: safeguards, method: startRaisingCounter}
        - setHeader: {name: DroverObject, simple: "${body}"}
        - filter:
            method: {ref: restarts, method: isKeyInUse}
            steps:
              - to: work:restart-key?key=key
        - to: direct:drover-requeue-dependents
        - enrich:
            expression: {constant: "direct:drover-placement"}
        # One key for each edge. An edit is urgent, so it overtakes bulk work such as a new policy's fan-out.
        # The copies on gateway edges go to gateway.yaml, which sends on those that need render.yaml.
        - bean: {ref: gatewayBacklog, method: takeUrgent}
        - split:
            simple: "${body}"
            steps:
              - to: work:copies?urgent=true
        - setBody: {header: DroverObject}
        - to: direct:drover-batch-status

# Turns the key of a hub object into the keys of its copies.
- route:
    id: drover-placement
    from:
      uri: direct:drover-placement
      steps:
        - setProperty: {name: DroverPlaced, simple: "${body}"}
        - bean: {ref: placement, method: trackCopies}
        - to: direct:drover-review-content

- route:
    id: drover-policy-changed
    from:
      uri: direct:drover-policy-changed
      steps:
        # An edit overtakes the policies that only choose again because something about the edges has changed.
        - to: work:policies?urgent=true
        # Before this change, the policy may have been holding copies whose hub objects are gone.
        - bean: {ref: dependents, method: unwantedUnder}
        - split:
            method: {ref: gatewayBacklog, method: takeBulk}
            steps:
              - to: work:copies

# A change of status alone skips placement.
- route:
    id: drover-hub-status-changed
    from:
      uri: direct:drover-hub-status-changed
      steps:
        # A Helm hook for deletion, rollback or test that has ended must leave the mailboxes of the edges that lack it.
        - split:
            method: {ref: dependents, method: copiesOfExpiredHook}
            steps:
              - to: work:copies
        - to: direct:drover-batch-status
