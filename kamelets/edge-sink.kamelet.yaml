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
      Performs the action in the body for the copy in the header DroverCopy, and replaces the body with the outcome,
      which the header DroverOutcome names. Each write is guarded, so it is safe to repeat. A refusal is an outcome,
      not an exception.
    type: object
    properties:
      timeout:
        title: Timeout
        description: How long to wait for the server's answer.
        type: string
        default: 30s
  dependencies:
    - camel:kamelet
  template:
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: apply:edge
            parameters:
              timeout: "{{timeout}}"
