apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: statuscollectors.control.kubestellar.io
  labels:
    drover.dev/installed: "true"
spec:
  group: control.kubestellar.io
  scope: Cluster
  names:
    kind: StatusCollector
    listKind: StatusCollectorList
    plural: statuscollectors
    singular: statuscollector
    shortNames: [sc]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Error, type: string, jsonPath: '.status.errors[0]'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A StatusCollector is a query over the copies of one object, with a row for each edge. Its expressions are
            CEL over obj, returned.status, inventory.name and propagation.lastReturnedUpdateTimestamp.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Either select, or combinedFields with or without groupBy.
              type: object
              properties:
                filter: {type: string, description: An expression. A row for which it is false or null is dropped.}
                select:
                  description: The columns of a result that has a row for each edge.
                  type: array
                  items: &column
                    type: object
                    required: [name, def]
                    properties:
                      name: {type: string, description: The name of the column.}
                      def: {type: string, description: The expression that gives its value.}
                groupBy:
                  description: With combinedFields, the scalars whose values make a group. Each group is a row.
                  type: array
                  items: *column
                combinedFields:
                  description: The columns that aggregate the rows of a group.
                  type: array
                  items:
                    type: object
                    required: [name, type]
                    properties:
                      name: {type: string, description: The name of the column.}
                      type: {type: string, description: "COUNT, SUM, AVG, MIN or MAX."}
                      subject: {type: string, description: An expression that gives a number. COUNT takes none.}
                limit: {type: integer, format: int64, description: "The most rows in a result. Omitted: 20."}
            status:
              description: What is wrong, if anything. Drover writes it.
              type: object
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this speaks of.}
                errors:
                  description: Why the collector cannot be used. With any, it counts as missing.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
