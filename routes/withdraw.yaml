# Permits the deletion of a copy once it has been unwanted for 2 s, a fresh read of the hub agrees, and no gate holds it.
# The deletion itself is the copy's own exchange in render.yaml and deliver.yaml.
#
# render.yaml calls the first route for each unwanted copy. The beans are in dev.drover.safety.

- route:
    id: drover-withdraw
    from:
      uri: direct:drover-withdraw
      steps:
        - filter:
            method: {ref: withdrawals, method: needsPermit}
            steps:
              - to: work:unwanted?keyHeader=DroverCopy&after=2s

- route:
    id: drover-confirm
    from:
      uri: work:unwanted
      steps:
        # One read confirms a batch, and the batches that come during a read share the next.
        - aggregate:
            id: drover-batch-unwanted
            correlationExpression: {constant: unwanted}
            aggregationStrategy: "#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy"
            completionInterval: 200
            steps:
              - to: direct:drover-grant-permits

# The body is a batch of copies, from the route above or from gateway.yaml.
- route:
    id: drover-grant-permits
    from:
      uri: direct:drover-grant-permits
      steps:
        - bean: {ref: withdrawals, method: confirmWithFreshRead}
        # A policy's choice of edges may be out of date, as when a cordoned edge turns out to hold its copies.
        - filter:
            method: {ref: withdrawals, method: isAnyWanted}
            steps:
              - to: work:fleet?key=changed&after=100ms
        # The brake checks the whole fleet, and saves its count on the hub before anything is deleted.
        - bean: {ref: withdrawals, method: applyBrake}
        - bean: {ref: withdrawals, method: grantPermits}
        # A copy that got no permit stays, and comes back here if it is still unwanted.
        - split:
            method: {ref: gatewayBacklog, method: takeUrgent}
            steps:
              - to: work:copies
