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
      Emits, as a map, each hub object that is created, edited or deleted (header DroverEvent: CHANGED) or whose status
      alone changes (STATUS). It also tells when the listing of a kind completes or fails (LISTED). The headers
      DroverKind, DroverNamespace and DroverName name the object. With DroverDeleted, the map only names it too.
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
      listed:
        title: Listings
        description: Whether to emit LISTED, whose body is an empty map.
        type: boolean
        default: true
      keys:
        title: Keys
        description: For Drover's own routes, which take an internal key as the body.
        type: boolean
        default: false
  dependencies:
    - camel:kamelet
    - mvn:dev.drover:drover-kamelets:0.1.0-SNAPSHOT
  template:
    from:
      uri: watch:hub
      parameters:
        kinds: "{{kinds}}"
        status: "{{status}}"
        listed: "{{listed}}"
        keys: "{{keys}}"
      steps:
        - to: kamelet:sink
