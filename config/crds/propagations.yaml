apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: propagations.drover.dev
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: Propagation
    listKind: PropagationList
    plural: propagations
    singular: propagation
    shortNames: [prop]
    categories: [drover]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Copies, type: integer, jsonPath: .status.copies.desired}
        - {name: Applied, type: integer, jsonPath: .status.copies.applied}
        - {name: Copies-Ready, type: integer, jsonPath: .status.copies.ready}
        - {name: Suspended, type: boolean, jsonPath: .spec.suspend}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Edges, type: string, priority: 1, jsonPath: .status.clusters}
        - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          description: >-
            A Propagation is a policy that sends some of the hub's objects to some edges. An object goes to the edges of
            every Propagation that selects it, as one copy per edge, and a copy that none wants any more is withdrawn.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Which objects go to which edges.
              type: object
              required: [clusters, objects]
              properties:
                clusters:
                  description: The edges that get the objects.
                  type: object
                  required: [selector]
                  properties:
                    selector:
                      description: Chooses EdgeClusters by their labels. {} is every edge.
                      type: object
                      # Or a server-side apply that widens it to {} would leave null.
                      x-kubernetes-map-type: atomic
                      # The other selectors, below, share this anchor.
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
                    count:
                      description: >-
                        Use only so many of the matching edges. They are chosen among the Ready ones, and then kept.
                        Omitted: all of them.
                      type: integer
                      format: int32
                      minimum: 1
                objects:
                  description: >-
                    Rules that select objects on the hub. An object is selected when it passes every test of at least
                    one rule.
                  type: array
                  minItems: 1
                  maxItems: 256
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: >-
                          has(self.apiGroup) || has(self.kinds) || has(self.namespaces) || has(self.namespaceSelector)
                          || has(self.names) || has(self.selector) || has(self.helmRelease)
                        message: >-
                          an empty rule would select every object on the hub; give it apiGroup, kinds, namespaces,
                          namespaceSelector, names, selector or helmRelease
                    properties: &ruleFields
                      apiGroup:
                        description: >-
                          The API group, without a version, such as "apps". "" is the core group. Omitted: any group.
                        type: string
                        maxLength: 253
                        pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$'
                        x-kubernetes-validations:
                          - rule: self != 'v1' && self != 'core'
                            message: the core group is written ""
                      kinds:
                        description: >-
                          Kinds, each by its kind, plural or short name in any letter case, such as Deployment,
                          deployments or deploy. There are no wildcards. Omitted: any kind.
                        type: array
                        minItems: 1
                        maxItems: 1000
                        x-kubernetes-list-type: atomic
                        items:
                          type: string
                          maxLength: 63
                          pattern: '^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$'
                      namespaces:
                        description: >-
                          Objects in these namespaces, and these Namespaces themselves. There are no wildcards.
                          Omitted: any namespace, and cluster-scoped objects too.
                        type: array
                        minItems: 1
                        maxItems: 5000
                        x-kubernetes-list-type: atomic
                        items:
                          type: string
                          maxLength: 63
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                      namespaceSelector:
                        description: >-
                          Objects in the namespaces whose labels match, and those Namespaces themselves. {} is every
                          namespace.
                        type: object
                        properties: *selectorFields
                      names:
                        description: >-
                          Objects with one of these names, given without a namespace. There are no wildcards.
                          Omitted: any name.
                        type: array
                        minItems: 1
                        maxItems: 5000
                        x-kubernetes-list-type: atomic
                        items:
                          type: string
                          maxLength: 253
                          # Loose, since RBAC objects may be called "system:viewer" or "Team A".
                          pattern: '^[^/%*]+$'
                      selector:
                        description: Objects whose own labels match.
                        type: object
                        properties: *selectorFields
                      helmRelease:
                        description: >-
                          The objects of this Helm release, written namespace/name, with its hooks and its
                          cluster-scoped objects. Helm does not mark the CRDs in a chart's crds/ folder.
                        type: string
                        maxLength: 117
                        pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?/[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'
                onConflict:
                  description: >-
                    What to do where an edge already has an object of the same name that no hub owns. Refuse leaves it
                    alone and reports a Conflict; Adopt takes it over. Another hub's copy is never adopted.
                  type: string
                  enum: [Refuse, Adopt]
                  default: Refuse
                onRemoval:
                  description: >-
                    What becomes of a copy that nothing wants any more. Orphan releases it: Drover's marks come off and
                    the object stays. After changing this, wait for the condition Applied before deleting the policy.
                  type: string
                  enum: [Delete, Orphan]
                  default: Delete
                createOnly:
                  description: Creates a copy where it is missing, and never updates or repairs one.
                  type: boolean
                  default: false
                suspend:
                  description: >-
                    Changes nothing on the edges for this policy: no copy of its objects is created, updated, repaired
                    or withdrawn. Status still returns.
                  type: boolean
                  default: false
                overrides:
                  description: >-
                    Changes to the copies on some edges. They are applied in order, and those of several policies by
                    the policies' names.
                  type: array
                  maxItems: 256
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [merge]
                    properties:
                      clusters:
                        description: "Those of the chosen edges whose labels match. Omitted: all of them."
                        type: object
                        properties: *selectorFields
                      objects:
                        description: "Those of the selected objects that pass this rule. Omitted: all of them."
                        type: object
                        properties: *ruleFields
                      merge:
                        description: >-
                          A JSON merge patch (RFC 7386), except that lists whose items all have a name merge by that
                          name, with new items last.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
            status:
              description: How far the policy has been carried out.
              type: object
              properties:
                observedGeneration:
                  description: The metadata.generation that this status speaks of.
                  type: integer
                  format: int64
                clusters:
                  description: The names of the chosen edges, sorted.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: string
                copies:
                  description: Counts of copies, one copy being one object on one edge.
                  type: object
                  properties:
                    desired:
                      description: The copies that the policy asks for.
                      type: integer
                      format: int64
                    applied:
                      description: Of those, the copies that are on their edge and current.
                      type: integer
                      format: int64
                    ready:
                      description: Of those, the copies that are ready.
                      type: integer
                      format: int64
                problems:
                  description: >-
                    The first 20 things that keep a copy from its edge or from being ready. Absent when there is none.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    properties:
                      cluster:
                        description: The name of the edge.
                        type: string
                      object:
                        description: The object concerned, as in "Deployment shop/web".
                        type: string
                      reason:
                        description: The cause, as one word, such as Rejected, Conflict or Unreachable.
                        type: string
                      message:
                        description: The cause in full; the edge's own words where it gave any.
                        type: string
                conditions:
                  description: >-
                    Applied is True when every copy is on its edge and current, and Ready when every copy is also ready.
                    Both are False when no edge or no object matches.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, lastTransitionTime, reason, message]
                    properties:
                      type:
                        description: The name of the condition.
                        type: string
                      status:
                        description: Whether the condition holds.
                        type: string
                        enum: ["True", "False", "Unknown"]
                      observedGeneration:
                        description: The metadata.generation that the condition speaks of.
                        type: integer
                        format: int64
                      lastTransitionTime:
                        description: When the status last changed.
                        type: string
                        format: date-time
                      reason:
                        description: The cause, as one CamelCase word.
                        type: string
                      message:
                        description: The cause, for a person to read.
                        type: string
