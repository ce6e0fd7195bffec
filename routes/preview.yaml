# `drover plan`, `explain` and `status --edge` load this file with desired-state.yaml and revisions.yaml, in place of
# transform.yaml.

- route:
    id: drover-desired-state-at-revision
    from:
      uri: direct:drover-desired-state-at-revision
      steps:
        - to: direct:drover-desired-state
        - to: direct:drover-keep-at-revision

# A command runs no queue, so it waits for the user's transform.
- route:
    id: drover-render-with-transform
    from:
      uri: direct:drover-render-with-transform
      steps:
        - to: direct:drover-render-copy
