# A step of your own in the pipeline: ./drover run --routes config/examples/routes
# Each rendered copy arrives as a map, and the body that the route ends with is what the edge gets.
# This one adds the key `edge`, with the edge's name, to the data of each ConfigMap.
- route:
    id: name-the-edge
    from:
      uri: direct:drover-transform
      steps:
        - filter:
            simple: "${header.DroverKind} == 'ConfigMap' && ${body[data]} != null"
            steps:
              - script:
                  simple: "${body[data].put('edge', ${header.DroverEdge})}"
