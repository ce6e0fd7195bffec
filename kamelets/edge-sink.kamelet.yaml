apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: edge-sink
  labels:
    camel.apache.org/kamelet.type: sink
spec:
  definition:
    title: Drover edge sink
    description: |-
      Applies the map in the body to an edge or, if the header DroverDeleted is true, takes that object away. It
      touches only what it sent under the same owner id, and Drover leaves that alone. The header DroverOutcome is
      Created, Updated, Unchanged, Deleted or Released. A refusal is an exception, with its reason in that header.
    type: object
    properties:
      owner:
        title: Owner id
        description: Up to 57 letters, digits and hyphens. Only Drover's own routes, with their internal bodies, omit it.
        type: string
      edge:
        title: Edge
        description: The name of its EdgeCluster. By default, the header DroverEdge.
        type: string
      timeout:
        title: Timeout
        description: How long to wait for each of the server's answers.
        type: string
        default: 30s
  dependencies:
    - camel:kamelet
    - mvn:dev.drover:drover-kamelets:0.1.0-SNAPSHOT
  template:
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: apply:edge
            parameters:
              owner: "{{?owner}}"
              edge: "{{?edge}}"
              timeout: "{{timeout}}"
