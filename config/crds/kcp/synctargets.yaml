apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: synctargets.workload.kcp.io
  labels:
    drover.dev/installed: "true"
spec:
  group: workload.kcp.io
  scope: Cluster
  names:
    kind: SyncTarget
    listKind: SyncTargetList
    plural: synctargets
    singular: synctarget
    categories: [kcp]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Location, type: string, jsonPath: .metadata.name}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Key, type: string, jsonPath: '.metadata.labels.internal\.workload\.kcp\.io/key'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: >-
            A SyncTarget offers the EdgeCluster of the same name to Placements. The annotation drover.dev/namespaces:
            isolated gives their Namespaces kcp's names there, and drover.dev/upsync: persistentvolumes lets the edge's
            volumes be mirrored on the hub.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Whether Placements may choose it, and keep it.
              type: object
              properties:
                unschedulable:
                  description: No Placement newly chooses it. One that has it keeps it.
                  type: boolean
                  default: false
                evictAfter:
                  description: From this time on, no Placement keeps or chooses it.
                  type: string
                  format: date-time
                supportedAPIExports:
                  description: Has no effect.
                  type: array
                  items:
                    type: object
                    required: [export]
                    properties:
                      export: {type: string}
                      path: {type: string}
                cells:
                  description: Has no effect.
                  type: object
                  additionalProperties: {type: string}
            status:
              description: Drover writes only the conditions.
              type: object
              properties:
                conditions:
                  description: >-
                    Ready and HeartbeatHealthy follow the EdgeCluster's Ready.
                    Upsynced tells of the mirrors, if it asks for any.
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
                allocatable: &quantities
                  type: object
                  additionalProperties: {x-kubernetes-int-or-string: true}
                capacity: *quantities
                lastSyncerHeartbeatTime: {type: string, format: date-time}
                syncedResources: &anyList
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                virtualWorkspaces: *anyList
                tunnelWorkspaces: *anyList
