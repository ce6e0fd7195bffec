# Turns the key of one copy into an order: Put, Keep or Remove. Only one exchange at a time has a given copy.

- route:
    id: drover-render
    from:
      uri: work:copies?concurrency={{drover.edge.concurrency}}&edgeLimits=true&crowd=1024&threads=2
      steps:
        - bean: {ref: placement, method: verdict}
        - choice:
            when:
              - simple: "${header.DroverVerdict} == 'Wanted'"
                steps:
                  # An object is rendered once for each variant, not once for each edge.
                  - bean: {ref: render, method: recall}
                  - filter:
                      exchangeProperty: DroverRenderJob
                      steps:
                        - choice:
                            when:
                              - method: {ref: render, method: hasTransform}
                                steps:
                                  - to: direct:drover-queue-transform
                            otherwise:
                              steps:
                                - to: direct:render-copy
                                - filter:
                                    exchangeProperty: DroverRenderFailed
                                    steps:
                                      - to: work:copies?keyHeader=DroverCopy&backoff=true
              - simple: "${header.DroverVerdict} == 'Unwanted'"
                steps:
                  - to: direct:withdraw
                  - bean: {ref: render, method: remove}
            # Unknown: the copy stays as it is.
            otherwise:
              steps:
                - filter:
                    method: {ref: render, method: mustAskAgain}
                    steps:
                      - to: work:copies?keyHeader=DroverCopy&backoff=true
                - bean: {ref: render, method: keep}
        # Gates hold orders back: suspend, --observe, a restored hub, `after`, a rollout, the brake, the want of a permit.
        - bean: {ref: gates, method: pass}
        - choice:
            when:
              - exchangeProperty: DroverPull
                steps:
                  - to: direct:post
            otherwise:
              steps:
                - to: direct:deliver

- route:
    id: drover-render-copy
    from:
      uri: direct:render-copy
      steps:
        - doTry:
            steps:
              - filter:
                  method: {ref: render, method: isInOtherVersion}
                  steps:
                    - bean: {ref: render, method: readInOtherVersion}
              # Only Helm's record tells a cluster IP that a chart chose from one that it left to the hub.
              - filter:
                  method: {ref: render, method: mayHaveHelmPlaceholders}
                  steps:
                    - bean: {ref: render, method: disownHelmPlaceholders}
              # Leave out what belongs to the hub.
              - bean: {ref: render, method: draft}
              # The user's own route, from `run --routes`.
              - filter:
                  method: {ref: render, method: hasTransform}
                  steps:
                    - bean: {ref: transformCalls, method: call}
              # Hash it, and mark it as this hub's.
              - bean: {ref: render, method: seal}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: render, method: fail}

# A user's route may hang, so a copy does not wait for it in its edge's queue. The copy's exchange ends here, and runs
# again once there is a result. A copy whose render has failed goes on, to report that.
- route:
    id: drover-queue-transform
    from:
      uri: direct:drover-queue-transform
      steps:
        - bean: {ref: transformCalls, method: defer}
        - filter:
            method: {ref: transformCalls, method: isKey}
            steps:
              - to: work:transforms?inheritUrgency=true
              - stop: {}

# Eight renders run at once, not counting those that have taken half a second. The newest goes first and retries go
# last, so an edit waits for no backlog of objects on which the transform hangs.
- route:
    id: drover-render-with-transform
    from:
      uri: work:transforms?concurrency=256&crowd=8&newestFirst=true&threads=2
      steps:
        - bean: {ref: transformCalls, method: loadJob}
        - filter:
            exchangeProperty: DroverRenderJob
            steps:
              - to: direct:render-copy
              - bean: {ref: transformCalls, method: finish}
              - filter:
                  exchangeProperty: DroverRenderFailed
                  steps:
                    - to: work:transforms?backoff=true
              - to: work:copies?keyHeader=DroverCopy&inheritUrgency=true

# The bean `transformCalls` calls this route on a thread of its own, and gives it 10 s.
- route:
    id: drover-call-transform
    from:
      uri: direct:drover-call-transform
      steps:
        - unmarshal: {json: {library: Jackson}}
        - enrich:
            expression: {constant: "direct:drover-transform"}
            aggregationStrategy: bodyOnly
        - marshal: {json: {library: Jackson}}
