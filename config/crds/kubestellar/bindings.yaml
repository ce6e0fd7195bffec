apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bindings.control.kubestellar.io
  labels:
    drover.dev/installed: "true"
spec:
  group: control.kubestellar.io
  scope: Cluster
  names:
    kind: Binding
    listKind: BindingList
    plural: bindings
    singular: binding
    shortNames: [bdg]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Error, type: string, priority: 1, jsonPath: '.status.errors[0]'}
      schema:
        openAPIV3Schema:
          description: A Binding lists what the BindingPolicy of the same name selects. It is output only.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: The edges and the objects.
              type: object
              properties:
                destinations:
                  description: The edges, sorted.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [clusterId]
                    properties:
                      clusterId: {type: string, description: The name of the edge.}
                workload:
                  description: The objects, sorted by group, version, resource, namespace and name.
                  type: object
                  properties:
                    clusterScope: &objects
                      description: One for each object.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        required: [version, resource, name]
                        properties:
                          group: {type: string, description: Its API group; empty for the core group.}
                          version: {type: string, description: Its API version.}
                          resource: {type: string, description: The plural of its kind.}
                          namespace: {type: string, description: Only in namespaceScope.}
                          name: {type: string, description: Its name.}
                          resourceVersion: {type: string, description: Its version on the hub.}
                          createOnly: &flag {type: boolean, description: True if a clause that selects it says so.}
                          wantSingletonReportedState: *flag
                          wantMultiWECReportedState: *flag
                          statusCollectors: &collectors
                            description: The collectors that the clauses which select it name.
                            type: array
                            x-kubernetes-list-type: atomic
                            items: {type: string}
                          statusCollection:
                            description: Where KubeStellar 0.25 had statusCollectors. Drover does not write it.
                            type: object
                            properties:
                              statusCollectors: *collectors
                    namespaceScope: *objects
            status:
              description: What is wrong, if anything.
              type: object
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this speaks of.}
                errors:
                  description: What is wrong with the policy or its copies. Absent when nothing is.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
                conditions:
                  description: StatusCollectorsAvailable is True when every collector that is named can be used.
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
                      lastUpdateTime: {type: string, format: date-time, description: Drover does not write it.}
                      reason: {type: string, description: "The cause, as one CamelCase word."}
                      message: {type: string, description: "The cause, for a person to read."}
