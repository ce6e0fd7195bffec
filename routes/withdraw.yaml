# Permits the removal of a copy once it has been unwanted for 2 s, a fresh read of the hub agrees, and the brake lets it.
# The removal itself is the copy's own exchange in render.yaml and deliver.yaml.

- route:
    id: drover-withdraw
    from:
      uri: direct:drover-withdraw
      steps:
        # A hold that ends just after the next step would leave the copy without a permit, and with nothing to wake it.
        - bean: {ref: gates, method: checkDeletion}
        - filter:
            header: DroverDelay
            steps:
              - to: work:copies?keyHeader=DroverCopy&afterHeader=DroverDelay
        - filter:
            method: {ref: withdrawals, method: needsPermit}
            steps:
              - to: work:unwanted?keyHeader=DroverCopy&after=2s

- route:
    id: drover-confirm
    from:
      uri: work:unwanted
      steps:
        # One read confirms a batch.
        - aggregate:
            id: drover-batch-unwanted
            correlationExpression: {constant: unwanted}
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
            completionInterval: 200
            steps:
              - bean: {ref: withdrawals, method: confirm}
              # A policy's choice of edges may be out of date, as when a cordoned edge turns out to hold its copies.
              - filter:
                  method: {ref: withdrawals, method: isAnyWanted}
                  steps:
                    - to: work:fleet?key=changed&after=100ms
              # The brake looks at the whole fleet, and saves its count on the hub before anything is deleted.
              - bean: {ref: withdrawals, method: brake}
              - bean: {ref: withdrawals, method: permit}
              # A copy that got no permit stays, and comes back here if it is still unwanted.
              - split:
                  simple: "${body}"
                  steps:
                    - to: work:copies
