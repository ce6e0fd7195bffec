# Counts the fleet for the metrics, keeps the fleet page's history, and records a Kubernetes Event when status.yaml has
# changed a condition. Nothing waits for these queues. The beans are in dev.drover.monitor.

# The hub object in the body, or one of its copies, has changed. status.yaml calls this at most once in 200 ms for it.
- route:
    id: drover-monitor-object
    from:
      uri: direct:drover-monitor-object
      steps:
        - bean: {ref: metrics, method: markChanged}
        - bean: {ref: history, method: markChanged}
        - to: direct:drover-enqueue-problem-check

- route:
    id: drover-count-fleet
    from:
      uri: work:census?key=fleet
      steps:
        - bean: {ref: history, method: record}
        # The count also tells the history which copies have changed their states. The more has changed, the longer
        # the pause between two counts.
        - setHeader:
            name: DroverDelay
            method: {ref: metrics, method: recount}
        - to: work:census?key=fleet&afterHeader=DroverDelay
        # In a large fleet, the edges whose conditions change together share an Event and a line in the log.
        - split:
            method: {ref: events, method: ofManyEdges}
            steps:
              - to: work:events
              - bean: {ref: events, method: describe}
              - log: {logName: dev.drover.edges, message: "${body}"}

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

# One at a time in each namespace, so that an object's Events are stored in the order in which things happened. The
# namespaces take turns, and one whose requests hang delays no other.
- route:
    id: drover-events
    from:
      uri: work:events?maxBulkInFlight=2
      steps:
        - to: direct:drover-create-event
        # The hub is away or busy. An Event that the hub refuses is dropped, since the status says the same.
        - filter:
            simple: "${header.DroverHubOutcome} == 'FAILED'"
            steps:
              - to: work:events?keyHeader=DroverKubernetesEvent&backoff=true

- route:
    id: drover-create-event
    from:
      uri: direct:drover-create-event
      steps:
        - setHeader: {name: DroverKubernetesEvent, simple: "${body}"}
        - setBody: {simple: "${body.json}"}
        - to: apply:event
        # At most one refusal an hour is logged.
        - filter:
            method: {ref: events, method: recordOutcome}
            steps:
              - bean: {ref: events, method: describeRefusal}
              - log: {logName: dev.drover.events, loggingLevel: WARN, message: "${body}"}
