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
      Emits the name and status, as a map, of each copy that appears, goes, or is changed (header DroverEvent: CHANGED)
      or whose status alone changes (STATUS). It also tells when the listing of a kind on an edge completes or fails
      (LISTED). The headers DroverEdge, DroverKind, DroverNamespace and DroverName name the copy, and DroverReady and
      DroverDeleted say how it is. When an edge is lost, each of its copies is emitted as STATUS with an empty status and
      DroverUnreachable true; and again when the edge is back. For an edge that has been lost since the start, these are
      the copies that it is meant to hold.
    type: object
    properties:
      kinds:
        title: Kinds
        description: Only these kinds, separated by commas, as Deployment or Deployment.apps. * is every kind.
        type: string
        default: "*"
      owner:
        title: Owner id
        description: Follow what edge-sink sent under this id, and not Drover's copies.
        type: string
        default: ""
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
      uri: watch:edges
      parameters:
        kinds: "{{kinds}}"
        owner: "{{owner}}"
        status: "{{status}}"
        listed: "{{listed}}"
        keys: "{{keys}}"
      steps:
        - to: kamelet:sink
