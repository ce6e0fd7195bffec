apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: customtransforms.control.kubestellar.io
  labels:
    drover.dev/installed: "true"
spec:
  group: control.kubestellar.io
  scope: Cluster
  names:
    kind: CustomTransform
    listKind: CustomTransformList
    plural: customtransforms
    singular: customtransform
    shortNames: [ct]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Group, type: string, jsonPath: .spec.apiGroup}
        - {name: Resource, type: string, jsonPath: .spec.resource}
        - {name: Error, type: string, jsonPath: '.status.errors[0]'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: A CustomTransform removes fields from the copies of one kind that KubeStellar's policies send.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: The kind and the fields.
              type: object
              required: [apiGroup, resource]
              properties:
                apiGroup: {type: string, description: 'The API group, such as "batch". "" is the core group.'}
                resource: {type: string, description: "The lower-case plural, such as jobs."}
                remove:
                  description: >-
                    Paths, such as $.spec.suspend or $.metadata.labels["example.com/tier"]. There are no indexes,
                    wildcards or filters.
                  type: array
                  items: {type: string}
            status:
              description: What is wrong, if anything. Drover writes it.
              type: object
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this speaks of.}
                errors:
                  description: One for each path that is skipped. The others apply.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
                warnings:
                  description: Names the transforms of this kind, if there are several. All of them apply.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
