# Open Cluster Management's kind, for a hub that does not have it. `drover install` leaves any other definition alone.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: manifestworks.work.open-cluster-management.io
  labels:
    drover.dev/installed: "true"
spec:
  group: work.open-cluster-management.io
  scope: Namespaced
  names:
    kind: ManifestWork
    listKind: ManifestWorkList
    plural: manifestworks
    singular: manifestwork
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Applied, type: string, jsonPath: '.status.conditions[?(@.type=="Applied")].status'}
        - {name: Available, type: string, jsonPath: '.status.conditions[?(@.type=="Available")].status'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: A ManifestWork carries some of a pull edge's copies to its agent, and the agent's reports back.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What the edge is to hold.
              type: object
              properties:
                workload:
                  description: The objects.
                  type: object
                  properties:
                    manifests:
                      description: Whole objects, which the hub stores as they are.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                deleteOption:
                  description: Which objects stay on the edge once they are no longer wanted.
                  type: object
                  properties:
                    propagationPolicy:
                      description: "None, all, or those in selectivelyOrphans. Omitted: Foreground."
                      type: string
                      enum: [Foreground, Orphan, SelectivelyOrphan]
                    selectivelyOrphans:
                      description: The objects that stay under SelectivelyOrphan.
                      type: object
                      properties:
                        orphaningRules:
                          description: One for each object.
                          type: array
                          x-kubernetes-list-type: atomic
                          items: &identifier
                            description: Names one object.
                            type: object
                            required: [resource, name]
                            properties:
                              group: {type: string, description: Its API group; empty for the core group.}
                              resource: {type: string, description: The plural of its kind.}
                              namespace: {type: string, description: Empty if it is cluster-scoped.}
                              name: {type: string, description: Its name.}
                manifestConfigs:
                  description: How single objects are written, and what is reported of them.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [resourceIdentifier]
                    properties:
                      resourceIdentifier: *identifier
                      updateStrategy:
                        description: How the object is written.
                        type: object
                        properties:
                          type:
                            description: "Omitted: Update."
                            type: string
                            enum: [Update, CreateOnly, ServerSideApply, ReadOnly]
                          serverSideApply:
                            description: The options of ServerSideApply.
                            type: object
                            properties:
                              force: {type: boolean, description: Takes fields from other managers.}
                              fieldManager: {type: string, description: The manager's name., pattern: ^work-agent}
                      feedbackRules:
                        description: The parts of the object's status to report.
                        type: array
                        x-kubernetes-list-type: atomic
                        items:
                          type: object
                          required: [type]
                          properties:
                            type:
                              description: The usual fields of its kind, or those in jsonPaths.
                              type: string
                              enum: [WellKnownStatus, JSONPaths]
                            jsonPaths:
                              description: The fields.
                              type: array
                              x-kubernetes-list-type: atomic
                              items:
                                type: object
                                required: [name, path]
                                properties:
                                  name: {type: string, description: What the report calls the value.}
                                  path: {type: string, description: "Where it is, as in .status.readyReplicas."}
            status:
              description: What the agent last reported.
              type: object
              properties:
                conditions: &conditions
                  description: Applied is True once the edge has taken what was sent, and Available while it exists there.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [type, status, lastTransitionTime, reason, message]
                    properties:
                      type: {type: string, description: The name of the condition.}
                      status: {type: string, description: Whether it holds., enum: ["True", "False", "Unknown"]}
                      observedGeneration: {type: integer, format: int64, description: The generation that it speaks of.}
                      lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
                      reason: {type: string, description: "The cause, as one CamelCase word."}
                      message: {type: string, description: "The cause, for a person to read."}
                resourceStatus:
                  description: The reports on single objects.
                  type: object
                  properties:
                    manifests:
                      description: One for each object.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        properties:
                          resourceMeta:
                            description: The object that the report speaks of.
                            type: object
                            properties:
                              ordinal: {type: integer, format: int32, description: Its place among the manifests.}
                              group: {type: string, description: Its API group; empty for the core group.}
                              version: {type: string, description: Its API version.}
                              kind: {type: string, description: Its kind.}
                              resource: {type: string, description: The plural of its kind.}
                              namespace: {type: string, description: Empty if it is cluster-scoped.}
                              name: {type: string, description: Its name.}
                          conditions: *conditions
                          statusFeedback:
                            description: What the edge says of the object.
                            type: object
                            properties:
                              values:
                                description: Named values.
                                type: array
                                x-kubernetes-list-type: atomic
                                items:
                                  type: object
                                  required: [name, fieldValue]
                                  properties:
                                    name: {type: string, description: The name of the value.}
                                    fieldValue:
                                      description: The value, in the field that its type names.
                                      type: object
                                      required: [type]
                                      properties:
                                        type:
                                          description: Which of the other fields is set.
                                          type: string
                                          enum: [Integer, String, Boolean, JsonRaw]
                                        integer: {type: integer, format: int64, description: A whole number.}
                                        string: {type: string, description: Text of any length.}
                                        boolean: {type: boolean, description: True or false.}
                                        jsonRaw: {type: string, maxLength: 1024, description: JSON as text.}
