# Gives the edges of a policy their turns: wave by wave for a rollout, and once the policies in `after` are ready there.
# A turn is for the objects as they were at the review. The gates in render.yaml hold back every other change.

- route:
    id: drover-rollout
    from:
      uri: work:rollouts
      steps:
        - bean: {ref: rollouts, method: review}
        # The copies that were held back, and whose edge has its turn now, or waits for something else.
        - split:
            simple: "${body}"
            steps:
              - to: work:copies
        - filter:
            simple: "${header.DroverStatusDue} != null"
            steps:
              - to: work:status?keyHeader=DroverObject&after=200ms
        # No event says that a soak has ended.
        - filter:
            simple: "${header.DroverDelay} != null"
            steps:
              - to: work:rollouts?keyHeader=DroverObject&afterHeader=DroverDelay
