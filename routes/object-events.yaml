# Records a Kubernetes Event on a hub object when the reason of its first problem changes. Nothing waits for these
# queues. monitor.yaml feeds them, and sends the requests. The beans are in dev.drover.monitor.

# The Events on the hub tell a start which problems have been announced. No object is checked until they are read.
- route:
    id: drover-stored-events
    from:
      uri: work:stored-events?key=hub
      steps:
        - bean: {ref: objectEvents, method: readStoredEvents}
        - filter:
            simple: "${body} == false"
            steps:
              - to: work:stored-events?key=hub&backoff=true

# However many edges report on an object during the delay, its problems are checked once.
- route:
    id: drover-enqueue-problem-check
    from:
      uri: direct:drover-enqueue-problem-check
      steps:
        - setHeader:
            name: DroverDelay
            method: {ref: objectEvents, method: checkDelay}
        - to: work:object-problems?afterHeader=DroverDelay
        - removeHeader: {name: DroverDelay}

- route:
    id: drover-object-problems
    from:
      uri: work:object-problems
      steps:
        # A new problem must last for a while, and an object whose problem flaps must wait for its next Event.
        - setHeader:
            name: DroverDelay
            method: {ref: objectEvents, method: check}
        - filter:
            header: DroverDelay
            steps:
              - to: work:object-problems?afterHeader=DroverDelay
        - split:
            method: {ref: objectEvents, method: ifDue}
            steps:
              - to: work:object-events

# The namespaces take turns, with one Event each. So 10,000 objects on a lost edge delay another namespace's Event by
# one turn, and a namespace whose requests hang delays no other.
- route:
    id: drover-object-events
    from:
      uri: work:object-events?maxBulkInFlight=4
      steps:
        - setHeader: {name: DroverDueObject, simple: "${body}"}
        - setHeader: {name: DroverObject, simple: "${body.object}"}
        - setBody:
            method: {ref: objectEvents, method: eventFor}
        - filter:
            simple: "${body} != null"
            steps:
              # The pause holds the queue's only thread, so the hub gets at most 20 of these Events a second.
              - delay: {constant: 50, asyncDelayed: false}
              - to: direct:drover-create-event
              # The hub is away or busy. An Event that the hub refuses is dropped, since the status says the same.
              - filter:
                  simple: "${header.DroverHubOutcome} == 'FAILED'"
                  steps:
                    - to: work:object-events?keyHeader=DroverDueObject&backoff=true
                    - stop: {}
              - bean: {ref: objectEvents, method: recordAnswered}
        # The problem may have changed meanwhile.
        - to: work:object-problems?keyHeader=DroverObject
