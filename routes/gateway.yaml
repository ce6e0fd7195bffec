# Delivers to gateway edges: sends each connected agent the orders that it lacks, and imports its reports.
# agent.yaml is the other end. The beans are in dev.drover.pull.gateway.
#
# An edge has one key here, however many of its copies are due. `gatewayBacklog` holds those copies, and hub.yaml,
# dependents.yaml and rollout.yaml hand them over. A message from the agent queues the edge too.

- route:
    id: drover-serve-gateway-edge
    from:
      uri: work:gateway?threads=2
      steps:
        - setHeader: {name: DroverEdge, simple: "${body}"}
        - filter:
            method: {ref: gateway, method: importMessages}
            steps:
              - to: work:edges
        # A copy that shares a finished render, or that is unwanted, is reconciled here.
        - bean: {ref: gateway, method: reconcileSharedCopies}
        # Any other, such as the first of each variant or a Namespace, goes through render.yaml and drover-deliver-by-gateway.
        - split:
            method: {ref: gateway, method: unsharedCopies}
            steps:
              - to: work:copies?inheritUrgency=true
        - filter:
            method: {ref: gateway, method: needsPermits}
            steps:
              - bean: {ref: gatewayWithdrawals, method: add}
              - to: work:gateway-unwanted?key=due&after=200ms
        # The EdgeCluster reports on unwanted copies: whether they have gone, and what keeps them.
        - filter:
            method: {ref: gateway, method: hasLeftovers}
            steps:
              - bean: {ref: status, method: edgeCluster}
              - to: work:status?after=200ms
        - filter:
            method: {ref: gatewayBacklog, method: hasChangedObjects}
            steps:
              - to: work:gateway-status?key=changed&after=50ms
        - bean: {ref: gateway, method: planOrders}
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:gateway?keyHeader=DroverEdge&afterHeader=DroverDelay
        - filter:
            simple: "${body} != null"
            steps:
              - to: direct:drover-send-orders

# The orders carry the hub's counter, which rises first.
- route:
    id: drover-send-orders
    from:
      uri: direct:drover-send-orders
      steps:
        - doTry:
            steps:
              - bean: {ref: safeguards, method: raiseCounter}
              - filter:
                  method: {ref: gateway, method: sendOrders}
                  steps:
                    - to: work:gateway?keyHeader=DroverEdge
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: gateway, method: recordCounterFailure}
                  - to: work:gateway?keyHeader=DroverEdge&backoff=true

- route:
    id: drover-deliver-by-gateway
    from:
      uri: direct:drover-deliver-by-gateway
      steps:
        # Records what the agent is to be told of the copy, and compares that with its last report.
        - bean: {ref: gateway, method: recordDesiredState}
        # However many of an edge's copies change meanwhile, their orders go in one message.
        - to: work:gateway?keyHeader=DroverEdge&after=20ms
        - to: direct:drover-requeue
        - to: direct:drover-copy-reconciled

# One batch is confirmed at a time. Once the first has engaged the brake, the other edges' copies ask for no permit.
- route:
    id: drover-confirm-gateway-withdrawals
    from:
      uri: work:gateway-unwanted
      steps:
        - bean: {ref: gatewayWithdrawals, method: nextBatch}
        - filter:
            method: {ref: gatewayWithdrawals, method: isAnyWaiting}
            steps:
              - to: work:gateway-unwanted?key=due&after=200ms
        - to: direct:drover-grant-permits

# However many edges have reported on an object, it goes to status.yaml once.
- route:
    id: drover-gateway-status
    from:
      uri: work:gateway-status
      steps:
        - split:
            method: {ref: gatewayBacklog, method: drainChangedObjects}
            steps:
              - to: direct:drover-batch-status

# The connection is the heartbeat. An edge goes to edges.yaml when silence, or its end, changes the edge's health.
- route:
    id: drover-gateway-health
    from:
      uri: work:gateway-health?key=sweep
      steps:
        - to: work:gateway-health?key=sweep&after=1s
        - bean: {ref: gatewayHealth, method: closeSilentConnections}
        - split:
            method: {ref: gatewayHealth, method: changedEdges}
            steps:
              - to: work:edges

# edges.yaml calls this for a gateway edge. The agent's orders also depend on its EdgeCluster.
- route:
    id: drover-check-gateway-edge
    from:
      uri: direct:drover-check-gateway-edge
      steps:
        - bean: {ref: gatewayHealth, method: recordHealth}
        - to: work:gateway?keyHeader=DroverEdge
        - setHeader:
            name: DroverDelay
            method: {ref: gatewayHealth, method: nextCheck}
