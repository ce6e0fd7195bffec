# Tells the outside how the fleet is doing. Nothing waits for these routes.

- route:
    id: drover-census
    from:
      uri: work:census?key=fleet
      steps:
        # The larger the fleet, the longer the pause between two counts.
        - setHeader:
            name: DroverDelay
            method: {ref: census, method: take}
        - to: work:census?key=fleet&afterHeader=DroverDelay

# One at a time, so that the Events are stored in the order in which things happened.
- route:
    id: drover-events
    from:
      uri: work:events
      steps:
        - setHeader: {name: DroverNotice, simple: "${body}"}
        - to: apply:event
        # The hub is away or busy. An Event that it refuses is dropped, since the status says the same.
        - filter:
            simple: "${header.DroverHubOutcome} == 'FAILED'"
            steps:
              - to: work:events?keyHeader=DroverNotice&backoff=true
        - split:
            method: {ref: events, method: news}
            steps:
              - log: {logName: dev.drover.events, loggingLevel: WARN, message: "${body}"}
