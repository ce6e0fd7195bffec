apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apibindings.apis.kcp.io
  labels:
    drover.dev/installed: "true"
spec:
  group: apis.kcp.io
  scope: Cluster
  names:
    kind: APIBinding
    listKind: APIBindingList
    plural: apibindings
    singular: apibinding
    categories: [kcp]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            An APIBinding changes nothing, since a hub serves its own kinds. It is here so that manifests apply, and
            scripts that wait for it go on.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Has no effect.
              type: object
              properties:
                reference:
                  type: object
                  properties:
                    export:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string}
                        path: {type: string}
                permissionClaims: {x-kubernetes-preserve-unknown-fields: true}
            status:
              description: Drover writes it.
              type: object
              # Or an export, which has further fields here, would be refused.
              x-kubernetes-preserve-unknown-fields: true
              properties:
                phase: {type: string, description: Always Bound.}
                conditions:
                  description: >-
                    Ready and InitialBindingCompleted are always True.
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
