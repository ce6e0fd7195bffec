# `drover plan`, `explain` and `status --edge` load this file with desired-state.yaml, in place of transform.yaml.

# A command runs no queue, so it waits for the user's transform.
- route:
    id: drover-render-with-transform
    from:
      uri: direct:drover-render-with-transform
      steps:
        - to: direct:drover-render-copy
