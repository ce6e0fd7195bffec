apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: problem-source
  labels:
    camel.apache.org/kamelet.type: source
spec:
  definition:
    title: Drover problem source
    description: |-
      Emits a map with type, cluster, object, reason, message and policies when a problem shows on the hub (header
      DroverEvent: PROBLEM), and again when it has ended (RECOVERY). DroverEdge and DroverReason repeat two of those.
    type: object
    properties:
      after:
        title: Patience
        description: How long a problem, or its end, must last before it is emitted.
        type: string
        default: 10s
  dependencies:
    - camel:kamelet
    - mvn:dev.drover:drover-kamelets:0.1.0-SNAPSHOT
  template:
    from:
      uri: watch:problems
      parameters:
        after: "{{after}}"
      steps:
        - to: kamelet:sink
