# Turns the key of a copy into its desired state: Put with the rendered object, Remove, or Keep as it is.
# render.yaml and `drover plan` both call these routes, which write to no cluster. The beans are in the package `render`.

- route:
    id: drover-desired-state
    from:
      uri: direct:drover-desired-state
      steps:
        - bean: {ref: placement, method: recordVerdict}
        - choice:
            when:
              - simple: "${header.DroverVerdict} == 'Wanted'"
                steps:
                  # Edges that get the same object share one render. A miss in that cache sets DroverRenderJob.
                  - bean: {ref: render, method: useCachedRender}
                  - filter:
                      exchangeProperty: DroverRenderJob
                      steps:
                        - to: direct:drover-start-render
                  # Under restartOnChange, adds the digests of the ConfigMaps and Secrets that a workload names.
                  - bean: {ref: restarts, method: annotate}
              - simple: "${header.DroverVerdict} == 'Unwanted'"
                steps:
                  - bean: {ref: render, method: remove}
              # A list is incomplete, or a policy cannot be evaluated, so the copy stays as it is.
              - simple: "${header.DroverVerdict} == 'Unknown'"
                steps:
                  - filter:
                      method: {ref: render, method: needsRetry}
                      steps:
                        - to: work:copies?keyHeader=DroverCopy&backoff=true
                  - bean: {ref: render, method: keep}
            otherwise:
              steps:
                - throwException: {exceptionType: java.lang.IllegalStateException, message: "Unexpected ${header.DroverVerdict}"}

- route:
    id: drover-start-render
    from:
      uri: direct:drover-start-render
      steps:
        - choice:
            when:
              # transform.yaml has this route, and preview.yaml has the one for `drover plan`.
              - method: {ref: render, method: hasTransform}
                steps:
                  - to: direct:drover-render-with-transform
            otherwise:
              steps:
                - to: direct:drover-render-copy
                - filter:
                    exchangeProperty: DroverRenderFailed
                    steps:
                      - to: work:copies?keyHeader=DroverCopy&backoff=true

# The body starts as the content of the hub object, and ends as Put. After a failure it ends as Keep.
- route:
    id: drover-render-copy
    from:
      uri: direct:drover-render-copy
      steps:
        - doTry:
            steps:
              - filter:
                  method: {ref: render, method: isInOtherVersion}
                  steps:
                    - bean: {ref: render, method: readInOtherVersion}
              # Only Helm's release record tells a cluster IP that a chart chose from one that the hub allocated.
              - filter:
                  method: {ref: render, method: mayHaveHelmPlaceholders}
                  steps:
                    - bean: {ref: render, method: disownHelmPlaceholders}
              # Removes the fields that the hub's API server set, and applies the policies' overrides.
              - bean: {ref: render, method: render}
              # The user's own route, from `run --routes`.
              - filter:
                  method: {ref: render, method: hasTransform}
                  steps:
                    - bean: {ref: transforms, method: call}
              # Adds the content hash and this hub's ownership labels.
              - bean: {ref: render, method: stamp}
            doCatch:
              - exception: [java.lang.Exception]
                steps:
                  - bean: {ref: render, method: keepAfterFailure}

# The step `transforms.call` runs this route on a thread of its own, and allows it 10 s.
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
