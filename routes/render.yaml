# Step 2 of hub -> render -> deliver -> observe -> status.
#
# Reconciles one copy: works out its desired state, passes that through the gates, and hands it to the edge's transport.
# The queue runs only one exchange at a time for a given copy.

- route:
    id: drover-render
    from:
      uri: work:copies?concurrency={{drover.edge.concurrency}}&edgeLimits=true&maxBulkInFlight=1024&threads=2
      steps:
        - setProperty: {name: DroverReconciled, simple: "${body}"}
        # desired-state.yaml turns the key into Put, Remove or Keep.
        - to: direct:drover-desired-state
        # A team has a limited time to take over a copy that an admin's policy has let go of.
        - filter:
            exchangeProperty: DroverHandingOver
            steps:
              - to: work:copies?keyHeader=DroverCopy&after=5s
        # Under a rollout, an edge whose turn has not come is repaired to the revision that it has.
        - filter:
            method: {ref: revisions, method: mayApply}
            steps:
              - to: direct:drover-keep-at-revision
        # Requeues the copy's Namespace and CRD if they were found unwanted before this copy needed them. While a gate
        # holds their deletion, no other event would give them a new verdict.
        - filter:
            method: {ref: placement, method: hasUnwantedContainer}
            steps:
              - split:
                  method: {ref: placement, method: unwantedContainers}
                  steps:
                    - to: work:copies
        # A gate can hold a change back: suspend, --observe, a restored hub, an overlap, `after`, a rollout,
        # a workload's settings that are on their way, or the brake.
        - bean: {ref: gates, method: pass}
        # No event ends a hold that waits for a time.
        - filter:
            header: DroverDelay
            steps:
              - to: work:copies?keyHeader=DroverCopy&afterHeader=DroverDelay
        # The last gate holds a Remove until withdraw.yaml has granted a permit. This step must follow the gates, or a
        # permit could expire between the two, and leave the copy held with no request for a new one.
        - filter:
            simple: "${header.DroverVerdict} == 'Unwanted'"
            steps:
              - to: direct:drover-withdraw
        - choice:
            when:
              - simple: "${header.DroverTransport} == 'PUSH'"
                steps:
                  - to: direct:drover-deliver
              - simple: "${header.DroverTransport} == 'PULL'"
                steps:
                  - to: direct:drover-deliver-by-mailbox
              - simple: "${header.DroverTransport} == 'GATEWAY'"
                steps:
                  - to: direct:drover-deliver-by-gateway
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverTransport}"}
        - setBody: {exchangeProperty: DroverReconciled}
        - filter:
            method: {ref: restarts, method: concerns}
            steps:
              - to: direct:drover-requeue-readers
