apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: status-sink
  labels:
    camel.apache.org/kamelet.type: sink
spec:
  definition:
    title: Drover status sink
    description: |-
      Writes the status in the body to its hub object, and replaces the body with the result. The header
      DroverOutcome is WRITTEN, STALE (the object has changed or gone), INVALID or FAILED.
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
            uri: apply:status
            parameters:
              timeout: "{{timeout}}"
