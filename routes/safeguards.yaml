# Acts on `drover release`, and lets go of the brake once the copies that it holds are wanted again.

- route:
    id: drover-safeguards
    from:
      uri: work:safeguards?key=fleet
      steps:
        - bean: {ref: safeguards, method: review}
        - split:
            method: {ref: safeguards, method: news}
            steps:
              - log: {logName: dev.drover.safeguards, loggingLevel: WARN, message: "${body}"}
        - split:
            method: {ref: safeguards, method: edgesConcerned}
            steps:
              - setHeader: {name: DroverEdge, simple: "${body}"}
              - to: direct:review-edge
              - bean: {ref: status, method: edgeCluster}
              - to: work:status
        - to: work:safeguards?key=fleet&after=500ms
