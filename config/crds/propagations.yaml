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
        - {name: Wave, type: integer, priority: 1, jsonPath: .status.rollout.wave}
        - {name: Waiting, type: string, priority: 1, jsonPath: .status.rollout.waiting.reason}
        - {name: Edges, type: string, priority: 1, jsonPath: .status.clusters}
        - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          description: >-
            A Propagation is a policy that sends some of the hub's objects to some edges. An object goes to the edges of
            every Propagation that selects it, as one copy per edge, and a copy that none wants any more is withdrawn.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: "!has(self.spec.after) || !(self.metadata.name in self.spec.after)"
              message: a Propagation cannot come after itself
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
                  x-kubernetes-validations:
                    - rule: has(self.count) || !(has(self.spreadBy) || has(self.failoverAfter))
                      message: spreadBy and failoverAfter need count
                    - rule: has(self.count) || !has(self.overlap)
                      message: overlap needs count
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
                                pattern: &labelKey '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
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
                    spreadBy:
                      description: >-
                        With count: a label of the edges, over whose values they are chosen as evenly as possible.
                        An edge that has been chosen is not moved for the sake of the spread.
                      type: string
                      maxLength: 317
                      pattern: *labelKey
                    failoverAfter:
                      description: >-
                        With count: replace an edge that is not Ready and has been lost this long, if another can take
                        over. Such as 90s or 1h30m. Omitted: 5m.
                      x-kubernetes-int-or-string: true
                      maxLength: 40
                      pattern: &duration '^(0|([0-9]{1,5}(\.[0-9]{1,3})?(ms|s|m|h)){1,4})$'
                      x-kubernetes-validations: &needsUnit
                        - rule: type(self) == string || self == 0
                          message: a duration needs a unit, as in 90s or 5m
                    overlap:
                      description: >-
                        With count: an edge that is replaced, and can be reached, keeps its copies until its replacement is
                        ready, for at most this long. Omitted: 0.
                      x-kubernetes-int-or-string: true
                      maxLength: 40
                      pattern: *duration
                      x-kubernetes-validations: *needsUnit
                    tolerateUnreachable:
                      description: >-
                        How many of the chosen edges may be unreachable and left out of status and rollouts: a number,
                        or a share such as 10%, which is rounded down. In a rollout it counts for each wave. Omitted: 0.
                      x-kubernetes-int-or-string: true
                      maxLength: 6
                      pattern: '^([0-9]{1,6}|(100|[0-9]{1,2})%)$'
                      minimum: 0
                      maximum: 999999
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
                      - rule: &hasATest >-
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
                          cluster-scoped objects. In another namespace, only what the release's own record lists. Helm
                          does not mark the CRDs in a chart's crds/ folder.
                        type: string
                        maxLength: 117
                        pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?/[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'
                except:
                  description: >-
                    Rules as in objects. An object that matches one is not selected, and is not sent as a dependency.
                  type: array
                  maxItems: 256
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: *hasATest
                        message: >-
                          an empty rule would leave out every object; give it apiGroup, kinds, namespaces,
                          namespaceSelector, names, selector or helmRelease
                    properties: *ruleFields
                collect:
                  description: >-
                    Rules that select ConfigMaps and Secrets on the chosen edges. Each is mirrored on the hub, in the
                    namespace drover-from-<edge>, under the name <namespace>.<name>. Drover's copies and ServiceAccount
                    tokens are never collected. An object is collected when it passes every test of at least one rule.
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [kinds, namespaces]
                    x-kubernetes-validations:
                      - rule: has(self.names) || has(self.selector)
                        message: a rule needs names or a selector; the selector {} takes everything in the namespaces
                    properties:
                      kinds:
                        description: ConfigMap, Secret, or both.
                        type: array
                        minItems: 1
                        maxItems: 2
                        x-kubernetes-list-type: atomic
                        items:
                          type: string
                          enum: [ConfigMap, Secret]
                      namespaces:
                        description: >-
                          Objects in these namespaces of the edge. There are no wildcards. Nothing is collected from a
                          kube-* or drover-* namespace.
                        type: array
                        minItems: 1
                        maxItems: 100
                        x-kubernetes-list-type: atomic
                        items:
                          type: string
                          maxLength: 63
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                      names:
                        description: Objects with one of these names. There are no wildcards.
                        type: array
                        minItems: 1
                        maxItems: 1000
                        x-kubernetes-list-type: atomic
                        items:
                          type: string
                          maxLength: 253
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      selector:
                        description: Objects whose labels on the edge match. {} is every object.
                        type: object
                        properties: *selectorFields
                unknownFields:
                  description: >-
                    What to do where an edge does not know a field of a copy, as an older edge may not. Reject reports
                    Rejected and sends nothing. Warn sends the copy without such fields, and lists them under Dropped,
                    which then blocks nothing. Omitted: Reject.
                  type: string
                  enum: [Reject, Warn]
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
                dependencies:
                  description: >-
                    Also sends the ConfigMaps, Secrets, ServiceAccounts and claims that the pod templates of the selected
                    objects name on the hub, and the CRDs of the selected custom objects.
                  type: boolean
                after:
                  description: >-
                    Names of other Propagations. On each edge, a copy is first delivered only once all of them are ready
                    there. Later changes do not wait.
                  type: array
                  maxItems: 64
                  x-kubernetes-list-type: atomic
                  items:
                    type: string
                    maxLength: 253
                    pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                edgeOwned:
                  description: >-
                    Fields that are set when a copy is created, and then left to the edge. Each is a JSON pointer, such
                    as /spec/replicas, in which * is every item of a list.
                  type: array
                  maxItems: 256
                  x-kubernetes-list-type: atomic
                  items:
                    type: string
                    maxLength: 1024
                    pattern: '^(/([^/~]|~[01])+)+$'
                    x-kubernetes-validations:
                      - rule: >-
                          !(self in ['/apiVersion', '/kind', '/metadata', '/*']) && (!self.startsWith('/metadata/')
                          || self.startsWith('/metadata/labels') || self.startsWith('/metadata/annotations'))
                        message: of an object's identity and metadata, only labels and annotations can be the edge's
                replicas:
                  description: >-
                    Duplicate gives each edge an object's spec.replicas. Divide shares them out among the edges by
                    weight. Omitted: Duplicate.
                  type: string
                  enum: [Duplicate, Divide]
                rollout:
                  description: >-
                    Moves each change through the edges in stages. An edge gets it only when every edge of the earlier
                    waves has passed: its copies are current, and have been ready for the soak.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-validations:
                    - rule: >-
                        !has(self.approve) || self.approve.all(wave, wave <= (has(self.waves) ? size(self.waves) : 0) + 1)
                      message: approve names a wave that does not exist; the edges that match no entry of waves are the last
                  properties:
                    waves:
                      description: >-
                        Selectors of edges, in order. An edge is in the first wave that it matches, and those that match
                        none go last. A listed wave with no reachable edge blocks the later ones.
                      type: array
                      maxItems: 32
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        properties: *selectorFields
                    maxInFlight:
                      description: "How many edges may have a change and not yet have passed with it. Omitted: any number."
                      type: integer
                      format: int32
                      minimum: 1
                    soak:
                      description: "How long an edge stays ready before it has passed, such as 90s or 1h30m. Omitted: 0."
                      x-kubernetes-int-or-string: true
                      maxLength: 40
                      pattern: *duration
                      x-kubernetes-validations: *needsUnit
                    approve:
                      description: >-
                        The waves, counted from 1, that wait for `drover rollout approve` before they get a revision.
                      type: array
                      maxItems: 33
                      x-kubernetes-list-type: atomic
                      items:
                        type: integer
                        format: int32
                        minimum: 1
                    windows:
                      description: >-
                        An edge starts on a change only while one of these is open in its own time zone. Omitted: at any
                        time.
                      type: array
                      maxItems: 32
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        required: [start, duration]
                        properties:
                          start:
                            description: >-
                              When the window opens, as a cron line: minute, hour, day of the month, month and day of the
                              week. "0 2 * * mon-fri" is 02:00 on weekdays.
                            type: string
                            maxLength: 200
                            x-kubernetes-validations:
                              - rule: >-
                                  self.matches(r'(?i)^ *'
                                  + r'(\*|[0-5]?[0-9](-[0-5]?[0-9])?)(/[1-9][0-9]?)?(,(\*|[0-5]?[0-9](-[0-5]?[0-9])?)(/[1-9][0-9]?)?)* +'
                                  + r'(\*|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[1-9][0-9]?)?(,(\*|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[1-9][0-9]?)?)* +'
                                  + r'(\*|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[1-9][0-9]?)?(,(\*|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[1-9][0-9]?)?)* +'
                                  + r'(\*|(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/[1-9][0-9]?)?(,(\*|(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/[1-9][0-9]?)?)* +'
                                  + r'(\*|([0-7]|sun|mon|tue|wed|thu|fri|sat)(-([0-7]|sun|mon|tue|wed|thu|fri|sat))?)(/[1-9][0-9]?)?(,(\*|([0-7]|sun|mon|tue|wed|thu|fri|sat)(-([0-7]|sun|mon|tue|wed|thu|fri|sat))?)(/[1-9][0-9]?)?)* *$')
                                message: >-
                                  start must be a cron line of five fields, such as "0 2 * * *": minute 0-59, hour 0-23,
                                  day of the month 1-31, month 1-12 and day of the week 0-7
                          duration:
                            description: How long the window stays open, such as 2h.
                            type: string
                            maxLength: 40
                            pattern: *duration
                            x-kubernetes-validations:
                              - rule: self.matches('[1-9]')
                                message: a window must last for some time
                    deadline:
                      description: >-
                        A reachable edge that has not once been ready with a change within this time has failed. Omitted:
                        no edge fails.
                      x-kubernetes-int-or-string: true
                      maxLength: 40
                      pattern: *duration
                      x-kubernetes-validations: *needsUnit
                    maxFailures:
                      description: >-
                        How many of a wave's edges may fail without halting the rollout: a number, or a share such as 2%,
                        which is rounded down. The first wave allows none. Omitted: 0.
                      x-kubernetes-int-or-string: true
                      maxLength: 6
                      pattern: '^([0-9]{1,6}|(100|[0-9]{1,2})%)$'
                      minimum: 0
                      maximum: 999999
                    onFailure:
                      description: >-
                        What follows when more edges fail than a wave allows. Halt gives no further edge the change.
                        Rollback does as `drover rollout undo`, unless the revision has passed before. Omitted: Halt.
                      type: string
                      enum: [Halt, Rollback]
                    hooks:
                      description: >-
                        Held makes the hooks of Helm and Argo CD wait for approvals and windows. Immediate lets them pass
                        those. Either way they go through the waves. Omitted: Held.
                      type: string
                      enum: [Held, Immediate]
                restartOnChange:
                  description: >-
                    Restarts a workload on an edge when a ConfigMap or Secret that it names, and that Drover sends,
                    changes there. Jobs are not restarted.
                  type: boolean
                overrides:
                  description: >-
                    Changes to the copies on some edges. They are applied in order, and those of several policies by
                    the policies' names.
                  type: array
                  maxItems: 256
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: "[has(self.merge), has(self.patch), has(self.substitute)].exists_one(given, given)"
                        message: an override needs exactly one of merge, patch and substitute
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
                      patch:
                        description: >-
                          JSON patch operations (RFC 6902). If one fails, the copy stays as it was, and the problem is
                          RenderFailed.
                        type: array
                        minItems: 1
                        maxItems: 256
                        x-kubernetes-list-type: atomic
                        items:
                          type: object
                          required: [op, path]
                          anyOf:
                            - {required: [value], properties: {op: {enum: [add, replace, test]}}}
                            - {required: [from], properties: {op: {enum: [move, copy]}}}
                            - {properties: {op: {enum: [remove]}}}
                          properties:
                            op:
                              description: What to do.
                              type: string
                              enum: [add, remove, replace, move, copy, test]
                            path:
                              description: Where, as a JSON pointer.
                              type: string
                              maxLength: 1024
                              pattern: &pointer '^(/([^/~]|~[01])*)+$'
                            from:
                              description: "For move and copy: the value's JSON pointer."
                              type: string
                              maxLength: 1024
                              pattern: *pointer
                            value:
                              description: For add, replace and test.
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                      substitute:
                        description: >-
                          Expands ${edge.name}, ${edge.labels.KEY}, ${edge.annotations.KEY} and, in the data of Secrets,
                          ${edge.secret.KEY} inside string values. $${edge. is a literal ${edge.
                        type: boolean
                        enum: [true]
            status:
              description: How far the policy has been carried out.
              type: object
              default: {observedGeneration: -1}
              properties:
                observedGeneration:
                  description: The metadata.generation that this status speaks of; -1 until Drover has written one.
                  type: integer
                  format: int64
                  default: -1
                clusters:
                  description: The names of the first 1,000 chosen edges, sorted.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: string
                clustersRest:
                  description: The edges of clusters beyond the first 1,000.
                  type: object
                  properties:
                    count: {description: How many they are., type: integer}
                    gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
                overlaps:
                  description: With clusters.overlap, the moves in which replaced edges still keep their copies.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    properties:
                      since: {description: When the edges were replaced., type: string, format: date-time}
                      from: {description: The replaced edges., type: array, items: {type: string}}
                      to: {description: The edges that must be ready first., type: array, items: {type: string}}
                      fromRest:
                        description: The edges of from beyond the first 1,000.
                        type: object
                        properties:
                          count: {description: How many they are., type: integer}
                          gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
                      toRest:
                        description: The edges of to beyond the first 1,000.
                        type: object
                        properties:
                          count: {description: How many they are., type: integer}
                          gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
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
                observedVersions:
                  description: >-
                    While the policy is Ready, a digest for each kind of the versions of the hub objects that it is
                    Ready for. `drover wait` compares these with the hub.
                  type: object
                  additionalProperties:
                    type: string
                rollout:
                  description: How far the rollout has come. Absent without spec.rollout.
                  type: object
                  properties:
                    wave:
                      description: The first wave that has not passed, counted from 1; the last one if all have.
                      type: integer
                      format: int32
                    waves:
                      description: How many waves there are, with that of the edges which match no listed one.
                      type: integer
                      format: int32
                    updated:
                      description: How many of the chosen edges have the current copies.
                      type: integer
                      format: int32
                    waitingFor:
                      description: The edges of that wave that have not passed, sorted.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
                    waitingForRest:
                      description: The edges of waitingFor beyond the first 1,000.
                      type: object
                      properties:
                        count: {description: How many they are., type: integer}
                        gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
                    inFlight:
                      description: With maxInFlight, the edges that were given a slot and have not passed since.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
                    inFlightRest:
                      description: The edges of inFlight beyond the first 1,000.
                      type: object
                      properties:
                        count: {description: How many they are., type: integer}
                        gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
                    soakingSince:
                      description: For each edge that is soaking, when it became ready with the current copies.
                      type: object
                      additionalProperties:
                        type: string
                        format: date-time
                    soakingSinceRest:
                      description: The edges of soakingSince beyond the first 1,000.
                      type: object
                      properties:
                        count: {description: How many they are., type: integer}
                        gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
                    hubCounter:
                      description: >-
                        With a soak, the highest drover.dev/count on the edges that are soaking or have passed. After a
                        restart, an edge with a higher one soaks again.
                      type: integer
                      format: int64
                    revision:
                      description: A hash of the policy and its objects, as they were when this was written.
                      type: string
                    byWave:
                      description: The progress of each wave, in order.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        properties:
                          edges: {description: How many edges the wave has., type: integer}
                          updated: {description: How many of them have the change., type: integer}
                          passed: {description: How many of them have passed with it., type: integer}
                          failed: {description: How many of them have failed., type: integer}
                    failed:
                      description: The edges that have missed the deadline, and have not passed since; sorted.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
                    failedRest:
                      description: The edges of failed beyond the first 1,000.
                      type: object
                      properties:
                        count: {description: How many they are., type: integer}
                        gzip: {description: "A line for each, compressed with gzip and encoded in base64.", type: string}
                    waiting:
                      description: What the rollout waits for. Absent when it waits for nothing.
                      type: object
                      properties:
                        reason:
                          description: Updating, NotReady, Soak, Window, Approval, Unreachable, Blocked or Failed.
                          type: string
                        wave: {description: The wave that waits., type: integer}
                        message: {description: "The cause, for a person to read.", type: string}
                        until:
                          description: When the soak ends, or the next window opens.
                          type: string
                          format: date-time
                revisions:
                  description: The stored revisions of a policy with a rollout, oldest first. The last is the present one.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    properties:
                      revision: {description: "The number, counted from 1.", type: integer}
                      digest: {description: Names the content of the revision., type: string}
                      created: {description: When the revision was cut., type: string, format: date-time}
                      edges: {description: How many edges are on the revision., type: integer}
                      passed: {description: Whether its last wave has passed., type: boolean}
                      undone: {description: Whether an undo has gone back past it., type: boolean}
                      lost: {description: Whether its stored content is damaged or missing., type: boolean}
                rolledBack:
                  description: The undo that is in force. Absent when there is none.
                  type: object
                  properties:
                    from: {description: The revision that was undone., type: integer}
                    to: {description: The revision that every edge is sent., type: integer}
                    automatic: {description: Whether onFailure caused the undo., type: boolean}
                    left:
                      description: The first 20 objects that the undo neither reverts nor withdraws.
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: string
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
                    Both are False when no edge or no object matches. While Ready is False, kstatus's Reconciling or
                    Stalled is True. With a rollout, RollingOut says what that waits for, and RolledBack whether an undo
                    is in force.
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
