apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: hub-source
  labels:
    camel.apache.org/kamelet.type: source
spec:
  definition:
    title: Drover hub source
    description: |-
      Emits the key of each hub object that is created, edited or deleted (header DroverEvent: CHANGED) or whose
      status alone changes (STATUS), and of each kind whose listing completes or fails (LISTED).
      The headers DroverKind, DroverNamespace and DroverName name the object.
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
      uri: watch:hub
      parameters:
        kinds: "{{kinds}}"
        status: "{{status}}"
      steps:
        - to: kamelet:sink
