# Bookkeeping for `restartOnChange`. desired-state.yaml puts a digest of each ConfigMap and Secret that a workload names
# into its pod template, and RestartGate holds the workload while one of those is on its way to the edge.
#
# render.yaml calls the first route with a copy that it has reconciled. The bean `restarts` is in dev.drover.restart.

- route:
    id: drover-requeue-readers
    from:
      uri: direct:drover-requeue-readers
      steps:
        - filter:
            method: {ref: restarts, method: awaitsKey}
            steps:
              - to: work:restart-key?key=key
        # The delay lets one `kubectl apply` of a ConfigMap and of its workload cause one restart.
        - split:
            method: {ref: restarts, method: readersOf}
            steps:
              - to: work:copies?after=500ms

# The digest of a Secret is keyed. The key is stored when a workload first needs it, and again if it is deleted.
- route:
    id: drover-restart-key
    from:
      uri: work:restart-key
      steps:
        - filter:
            method: {ref: restarts, method: isKeyMissing}
            steps:
              - bean: {ref: restarts, method: keyCreation}
              - to: apply:hub
              - filter:
                  method: {ref: restarts, method: recordKeyResult}
                  steps:
                    - to: work:restart-key?key=key&backoff=true
