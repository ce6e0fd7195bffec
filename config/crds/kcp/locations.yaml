apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: locations.scheduling.kcp.io
  labels:
    drover.dev/installed: "true"
spec:
  group: scheduling.kcp.io
  scope: Cluster
  names:
    kind: Location
    listKind: LocationList
    plural: locations
    singular: location
    categories: [kcp]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Resource, type: string, jsonPath: .spec.resource.resource}
        - {name: Available, type: integer, jsonPath: .status.availableInstances}
        - {name: Instances, type: integer, jsonPath: .status.instances}
        - {name: Labels, type: string, jsonPath: '.metadata.annotations.scheduling\.kcp\.io/labels'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A Location is a set of SyncTargets. A Placement chooses it by its labels, and then one of those.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Which SyncTargets it has.
              type: object
              required: [resource]
              properties:
                resource:
                  description: What a Location's instances are. It can only be SyncTargets.
                  type: object
                  required: [group, version, resource]
                  properties:
                    group: {type: string, enum: [workload.kcp.io]}
                    version: {type: string, enum: [v1alpha1]}
                    resource: {type: string, enum: [synctargets]}
                instanceSelector:
                  description: Chooses SyncTargets by their own labels. {} is all of them.
                  type: object
                  default: {}
                  x-kubernetes-map-type: atomic
                  properties:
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
                description: {type: string, description: Text for people.}
                availableSelectorLabels:
                  description: Text for people, on the labels by which it can be chosen.
                  type: array
                  items:
                    type: object
                    required: [key, values]
                    properties:
                      key: {type: string}
                      values: {type: array, items: {type: string}}
                      description: {type: string}
            status:
              description: Drover writes it.
              type: object
              properties:
                instances: {type: integer, format: int32, description: How many SyncTargets match.}
                availableInstances: {type: integer, format: int32, description: How many of those can be chosen now.}
