apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: placements.edge.kubestellar.io
  labels:
    drover.dev/installed: "true"
spec:
  group: edge.kubestellar.io
  scope: Cluster
  names:
    kind: Placement
    listKind: PlacementList
    plural: placements
    singular: placement
    shortNames: [pl, pls]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Synced, type: string, jsonPath: '.status.conditions[?(@.type=="Synced")].status'}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Copies, type: integer, jsonPath: .status.copies.desired}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Edges, type: string, priority: 1, jsonPath: .status.clusters}
        - {name: Error, type: string, priority: 1, jsonPath: '.status.errors[0]'}
      schema:
        openAPIV3Schema:
          description: A Placement is KubeStellar's policy of January 2024, which BindingPolicy replaced.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Which objects go to which edges.
              type: object
              properties:
                clusterSelectors:
                  description: An edge is chosen if it matches all of these. An empty list chooses every edge.
                  type: array
                  # What a selector says is not checked here: Drover reports a mistake in status.
                  items: &selector
                    type: object
                    x-kubernetes-map-type: atomic
                    properties:
                      matchLabels:
                        description: Labels that must all be there, with these values.
                        type: object
                        additionalProperties: {type: string}
                      matchExpressions:
                        description: Tests of labels that must all pass.
                        type: array
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: {type: string, description: The label to test.}
                            operator: {type: string, description: "In, NotIn, Exists or DoesNotExist."}
                            values: {type: array, items: {type: string}, description: The values for In and NotIn.}
                downsync:
                  description: >-
                    Clauses that select objects on the hub. An object is selected when it passes every test of at least
                    one clause. A test that is absent or empty passes everything.
                  type: array
                  # The server prices the rule below by the longest list that it could meet.
                  maxItems: 10000
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: >-
                          has(self.apiGroup) || has(self.resources) || has(self.namespaces)
                          || has(self.namespaceSelectors) || has(self.objectSelectors) || has(self.objectNames)
                        message: >-
                          a clause with no test would select every object on the hub; give it apiGroup, resources,
                          namespaces, namespaceSelectors, objectSelectors or objectNames
                    properties: &tests
                      apiGroup:
                        description: 'The API group, such as "apps". "" is the core group. Omitted or null: any group.'
                        type: string
                        nullable: true
                      resources:
                        description: Lower-case plurals, such as deployments, or "*".
                        type: array
                        items: {type: string}
                      namespaces:
                        description: Objects in these namespaces, or "*". It does not select the Namespaces.
                        type: array
                        items: {type: string}
                      namespaceSelectors:
                        description: Objects whose Namespace matches one of these. Only {} passes cluster-scoped ones.
                        type: array
                        items: *selector
                      objectSelectors:
                        description: Objects whose own labels match one of these.
                        type: array
                        items: *selector
                      objectNames:
                        description: Objects with one of these names, or "*".
                        type: array
                        items: {type: string}
                wantSingletonReportedState:
                  description: Sends the objects only to the first matching edge by name, and returns their status.
                  type: boolean
                numberOfClusters:
                  description: Has no effect, as status.errors then says.
                  type: integer
                  format: int32
                upsync:
                  description: Has no effect, as status.errors then says.
                  type: array
                  items:
                    type: object
                    properties: *tests
            status:
              description: How far delivery has come. Drover writes it.
              type: object
              default: {observedGeneration: -1}
              properties:
                observedGeneration:
                  description: The generation that this speaks of; -1 until Drover has written a status.
                  type: integer
                  format: int64
                  default: -1
                errors:
                  description: What is wrong with the policy or its copies. Absent when nothing is.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
                clusters:
                  description: The names of the first 1,000 chosen edges, sorted.
                  type: array
                  x-kubernetes-list-type: atomic
                  items: {type: string}
                clustersRest:
                  description: The edges of clusters beyond the first 1,000.
                  type: object
                  properties:
                    count: {description: How many they are., type: integer}
                    gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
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
                    Applied and Synced are True when every copy is on its edge and current, and Ready when every copy
                    is also ready.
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
