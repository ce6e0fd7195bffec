apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: edge-source
  labels:
    camel.apache.org/kamelet.type: source
spec:
  definition:
    title: Drover edge source
    description: |-
      Emits the key of each copy that appears, goes, or changes in a field that Drover owns (header DroverEvent:
      CHANGED) or whose status alone changes (STATUS), and of each kind whose listing on an edge completes or fails
      (LISTED). The headers DroverEdge, DroverKind, DroverNamespace and DroverName name the copy.
    type: object
    properties:
      kinds:
        title: Kinds
        description: Only these kinds, separated by commas, as Deployment or Deployment.apps. * is every kind.
        type: string
        default: "*"
      status:
        title: Status changes
        description: Whether to emit a change of status alone.
        type: boolean
        default: true
  dependencies:
    - camel:kamelet
  template:
    from:
      uri: watch:edges
      parameters:
        kinds: "{{kinds}}"
        status: "{{status}}"
      steps:
        - to: kamelet:sink
