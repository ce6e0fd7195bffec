# Runs the renders that need the user's transform on a queue of their own, because a user's route may hang, and must
# not hold up the other copies of an edge. The beans are in the package `render`.

# The copy's exchange ends here, and runs again once the render has a result. If the last render of this copy failed,
# the exchange goes on instead, to report that failure.
- route:
    id: drover-render-with-transform
    from:
      uri: direct:drover-render-with-transform
      steps:
        - bean: {ref: transforms, method: defer}
        - filter:
            method: {ref: transforms, method: isQueueKey}
            steps:
              - to: work:transforms?inheritUrgency=true
              - stop: {}

# Eight renders run at once, not counting those that have run for half a second. The newest key goes first and retries
# go last, so an edit does not wait behind objects on which the transform hangs.
- route:
    id: drover-transforms
    from:
      uri: work:transforms?concurrency=256&maxBulkInFlight=8&newestFirst=true&threads=2
      steps:
        - bean: {ref: transforms, method: loadJob}
        - filter:
            exchangeProperty: DroverRenderJob
            steps:
              - to: direct:drover-render-copy
              - bean: {ref: transforms, method: recordResult}
              - filter:
                  exchangeProperty: DroverRenderFailed
                  steps:
                    - to: work:transforms?backoff=true
              - to: work:copies?keyHeader=DroverCopy&inheritUrgency=true
