# Keeps an edge at its revision while the hub holds something newer, or while an undo is in force.
#
# render.yaml and preview.yaml call this route with the desired state that the hub's present object gives. Where the
# edge's revision has another version of the object, the body becomes the render of that version. The bean is in
# dev.drover.rollout.

- route:
    id: drover-keep-at-revision
    from:
      uri: direct:drover-keep-at-revision
      steps:
        # A revision may need a Secret that no policy selects any more. Until that is read, the copy stays as it is.
        - filter:
            method: {ref: revisions, method: lacksContent}
            steps:
              - bean: {ref: contents, method: readSource}
              - filter:
                  method: {ref: revisions, method: lacksContent}
                  steps:
                    - to: work:copies?keyHeader=DroverCopy&backoff=true
        - bean: {ref: revisions, method: useEdgeRevision}
        - filter:
            header: DroverFromRevision
            steps:
              - bean: {ref: render, method: useCachedRender}
              - filter:
                  exchangeProperty: DroverRenderJob
                  steps:
                    - to: direct:drover-start-render
              - bean: {ref: restarts, method: annotate}
