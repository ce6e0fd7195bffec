apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: combinedstatuses.control.kubestellar.io
  labels:
    drover.dev/installed: "true"
spec:
  group: control.kubestellar.io
  scope: Namespaced
  names:
    kind: CombinedStatus
    listKind: CombinedStatusList
    plural: combinedstatuses
    singular: combinedstatus
    shortNames: [cs]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Group, type: string, jsonPath: '.metadata.labels.status\.kubestellar\.io/api-group'}
        - {name: Resource, type: string, jsonPath: '.metadata.labels.status\.kubestellar\.io/resource'}
        - {name: Object, type: string, jsonPath: '.metadata.labels.status\.kubestellar\.io/name'}
        - {name: Policy, type: string, jsonPath: '.metadata.labels.status\.kubestellar\.io/binding-policy'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: A CombinedStatus holds what one policy's StatusCollectors find for one object. Drover writes it.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            results:
              description: One table for each collector, sorted by name.
              type: array
              x-kubernetes-list-type: atomic
              items:
                type: object
                required: [name]
                properties:
                  name: {type: string, description: The name of the collector.}
                  columnNames:
                    description: The names in select; or those in groupBy, and then those in combinedFields.
                    type: array
                    x-kubernetes-list-type: atomic
                    items: {type: string}
                  rows:
                    description: Sorted by edge, or by the values of the group.
                    type: array
                    x-kubernetes-list-type: atomic
                    items:
                      type: object
                      properties:
                        columns:
                          description: One cell for each column, with its value in the field that its type names.
                          type: array
                          x-kubernetes-list-type: atomic
                          items:
                            type: object
                            required: [type]
                            properties:
                              type: {type: string, description: "String, Number, Bool, Object, Array or Null."}
                              string: {type: string, description: Text.}
                              float: {type: string, description: 'A number as text, such as "2", "0.5" or "NaN".'}
                              bool: {type: boolean, description: True or false.}
                              # It has no type, because KubeStellar puts lists here too.
                              object:
                                description: Any object.
                                x-kubernetes-preserve-unknown-fields: true
                              array:
                                description: A list of any values.
                                type: array
                                x-kubernetes-list-type: atomic
                                items:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                  rowErrors:
                    description: For each column, the first expression that failed.
                    type: array
                    x-kubernetes-list-type: atomic
                    items:
                      type: object
                      properties:
                        wec:
                          description: The edge whose row it was.
                          type: object
                          properties:
                            clusterId: {type: string, description: The name of the edge.}
                        columnName: {type: string, description: The column; empty for the filter.}
                        error: {type: string, description: What went wrong.}
                  aggregationErrors:
                    description: The columns that could not be aggregated in full.
                    type: array
                    x-kubernetes-list-type: atomic
                    items:
                      type: object
                      properties:
                        columnName: {type: string, description: The column.}
                        error: {type: string, description: What went wrong.}
