# A step of your own in the pipeline: ./drover run --routes config/examples/routes
# Each rendered copy arrives as a map, and the body that the route ends with is what the edge gets.
# This one turns the text THIS_EDGE, anywhere in a ConfigMap, into the name of the edge.
- route:
    id: name-the-edge
    from:
      uri: direct:drover-transform
      steps:
        - filter:
            simple: "${header.DroverKind} == 'ConfigMap'"
            steps:
              - marshal:
                  json: {library: Jackson}
              - setBody:
                  simple: "${bodyAs(String).replace('THIS_EDGE', ${header.DroverEdge})}"
              - unmarshal:
                  json: {library: Jackson}
