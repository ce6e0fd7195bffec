apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: placements.scheduling.kcp.io
  labels:
    drover.dev/installed: "true"
spec:
  group: scheduling.kcp.io
  scope: Cluster
  names:
    kind: Placement
    listKind: PlacementList
    plural: placements
    singular: placement
    categories: [kcp]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Location, type: string, jsonPath: .status.selectedLocation.locationName}
        - {name: Scheduled, type: string, jsonPath: '.status.conditions[?(@.type=="Scheduled")].status'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A Placement sends whole Namespaces to one SyncTarget of one Location, and keeps both for as long as they
            will do.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Which Namespaces go to which Location.
              type: object
              required: [locationResource]
              properties:
                locationResource:
                  description: What a Location's instances are. It can only be SyncTargets.
                  type: object
                  required: [group, version, resource]
                  properties:
                    group: {type: string, enum: [workload.kcp.io]}
                    version: {type: string, enum: [v1alpha1]}
                    resource: {type: string, enum: [synctargets]}
                namespaceSelector:
                  description: Chooses Namespaces by their labels. {} is all of them.
                  type: object
                  default: {}
                  x-kubernetes-map-type: atomic
                  properties: &selectorFields
                    matchLabels:
                      description: Labels that must all be there, with these values.
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: &labelValue '^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'
                      x-kubernetes-validations:
                        - rule: >-
                            self.all(key, size(key) <= 317 && key.matches(
                            '^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?'
                            + '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: each key must be a label key, such as region or example.com/tier
                    matchExpressions:
                      description: Tests of labels that must all pass.
                      type: array
                      maxItems: 64
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        required: [key, operator]
                        x-kubernetes-validations:
                          - rule: >-
                              !(self.operator in ['In', 'NotIn']) || (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need at least one value
                          - rule: >-
                              self.operator in ['In', 'NotIn'] || !has(self.values) || size(self.values) == 0
                            message: Exists and DoesNotExist take no values
                        properties:
                          key:
                            description: The label to test.
                            type: string
                            maxLength: 317
                            pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
                          operator:
                            description: The test. NotIn also passes where the label is missing.
                            type: string
                            maxLength: 12
                            enum: [In, NotIn, Exists, DoesNotExist]
                          values:
                            description: The values for In and NotIn.
                            type: array
                            maxItems: 5000
                            x-kubernetes-list-type: atomic
                            items:
                              type: string
                              maxLength: 63
                              pattern: *labelValue
                locationSelectors:
                  description: A Location can be chosen if its labels match one of these. With none, no Location can.
                  type: array
                  # The server prices the selectors' rules by the longest list that it could meet.
                  maxItems: 64
                  items:
                    type: object
                    x-kubernetes-map-type: atomic
                    properties: *selectorFields
                locationWorkspace: {type: string, description: Has no effect.}
            status:
              description: What it has chosen, and how far delivery has come. Drover writes it.
              type: object
              default: {phase: Pending, observedGeneration: -1}
              properties:
                observedGeneration:
                  description: The generation that this speaks of; -1 until Drover has written a status.
                  type: integer
                  format: int64
                  default: -1
                phase:
                  description: Pending without a Location, Unbound with one and no Namespace, and Bound with both.
                  type: string
                  enum: [Pending, Unbound, Bound]
                  default: Pending
                selectedLocation:
                  description: The chosen Location. Absent while it is Pending.
                  type: object
                  properties:
                    locationName: {type: string, description: Its name.}
                    path: {type: string, description: "Its annotation kcp.io/cluster, or else the hub's id."}
                clusters:
                  description: The name of the chosen SyncTarget, if there is one.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
                copies:
                  description: Counts of copies, one copy being one object on one edge.
                  type: object
                  properties:
                    desired: {type: integer, format: int64, description: The copies that the policy asks for.}
                    applied: {type: integer, format: int64, description: Those that are on their edge and current.}
                    ready: {type: integer, format: int64, description: Those that are ready.}
                problems:
                  description: The first 20 things that keep a copy from its edge or from being ready.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    properties:
                      cluster: {type: string, description: The name of the edge.}
                      object: {type: string, description: 'The object concerned, as in "Deployment shop/web".'}
                      reason: {type: string, description: "The cause, as one word, such as Rejected or Unreachable."}
                      message: {type: string, description: The cause in full.}
                conditions:
                  description: >-
                    Ready is True when it has a Location, Scheduled when it has a SyncTarget, and Applied when every copy
                    is there and current. Marked is there, and False, while the hub refuses one of its labels.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string, description: The name of the condition.}
                      status: {type: string, description: "True, False or Unknown."}
                      observedGeneration: {type: integer, format: int64, description: The generation that it speaks of.}
                      lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
                      reason: {type: string, description: "The cause, as one CamelCase word."}
                      message: {type: string, description: "The cause, for a person to read."}
                      severity: {type: string, description: Drover does not write it.}
