# Counts the fleet for the metrics, and records a Kubernetes Event when status.yaml has changed a condition. Nothing
# waits for these queues. The beans are in dev.drover.monitor.

- route:
    id: drover-count-fleet
    from:
      uri: work:census?key=fleet
      steps:
        # The larger the fleet, the longer the pause between two counts.
        - setHeader:
            name: DroverDelay
            method: {ref: metrics, method: recount}
        - to: work:census?key=fleet&afterHeader=DroverDelay

# One Event for each condition of a policy or an EdgeCluster that a status write has changed. While a rollout
# goes through a wave, each reason is announced only once.
- route:
    id: drover-enqueue-events
    from:
      uri: direct:drover-enqueue-events
      steps:
        - split:
            method: {ref: events, method: ofWrite}
            steps:
              - to: work:events

# One at a time, so that the Events are stored in the order in which things happened.
- route:
    id: drover-events
    from:
      uri: work:events
      steps:
        - setHeader: {name: DroverKubernetesEvent, simple: "${body}"}
        - to: apply:event
        # The hub is away or busy. An Event that the hub refuses is dropped, since the status says the same.
        - filter:
            simple: "${header.DroverHubOutcome} == 'FAILED'"
            steps:
              - to: work:events?keyHeader=DroverKubernetesEvent&backoff=true
        # Only the first of a run of refusals is logged.
        - filter:
            method: {ref: events, method: recordOutcome}
            steps:
              - bean: {ref: events, method: describeRefusal}
              - log: {logName: dev.drover.events, loggingLevel: WARN, message: "${body}"}
