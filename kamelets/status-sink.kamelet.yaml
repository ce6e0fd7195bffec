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
      Replaces the status of the hub object that the map in the body names with the map's own. Drover then leaves that
      status alone. The header DroverOutcome is Updated. A refusal is an exception, with its reason in that header.
    type: object
    properties:
      owner:
        title: Owner id
        description: Up to 57 letters, digits and hyphens. Only Drover's own routes, with their internal bodies, omit it.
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
            uri: apply:status
            parameters:
              owner: "{{?owner}}"
              timeout: "{{timeout}}"
