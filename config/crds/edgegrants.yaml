apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: edgegrants.drover.dev
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: EdgeGrant
    listKind: EdgeGrantList
    plural: edgegrants
    singular: edgegrant
    categories: [drover]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Namespaces, type: string, jsonPath: .spec.namespaces}
        - {name: Role, type: string, jsonPath: .spec.clusterRole}
        - {name: Pod-Security, type: string, jsonPath: .spec.podSecurity}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Namespace-Selector, type: string, priority: 1, jsonPath: .spec.namespaceSelector}
        - {name: Clusters, type: string, priority: 1, jsonPath: .spec.clusters}
      schema:
        openAPIV3Schema:
          description: >-
            An EdgeGrant lets the TeamPropagations of some hub namespaces send objects to some edges. On each of those
            edges, Drover creates the Namespace and writes the copies as a user who has only the grant's role in it. Where
            several grants give a namespace one edge, the first by name counts.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Which namespaces get which edges, and with what rights there.
              type: object
              required: [clusters]
              x-kubernetes-validations:
                - rule: has(self.namespaces) != has(self.namespaceSelector)
                  message: a grant needs exactly one of namespaces and namespaceSelector
              properties:
                clusters:
                  description: Chooses EdgeClusters by their labels. {} is every edge.
                  type: object
                  # Or a server-side apply that widens it to {} would leave null.
                  x-kubernetes-map-type: atomic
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
                namespaces:
                  description: The hub namespaces, by name. There are no wildcards.
                  type: array
                  minItems: 1
                  maxItems: 5000
                  x-kubernetes-list-type: atomic
                  items:
                    type: string
                    maxLength: 63
                    pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    x-kubernetes-validations:
                      - rule: self != 'default' && !self.startsWith('kube-') && !self.startsWith('drover-')
                        message: no grant can cover default, kube-* or drover-*
                namespaceSelector:
                  description: >-
                    The hub namespaces whose labels match, except default, kube-* and drover-*. {} is every other
                    namespace.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties: *selectorFields
                clusterRole:
                  description: The ClusterRole of the edges that holds the team's rights in its namespace there.
                  type: string
                  maxLength: 253
                  # RBAC takes any name that can be a segment of a path.
                  pattern: '^([^/%.][^/%]*|\.[^/%.][^/%]*|\.\.[^/%]+)$'
                  default: edit
                podSecurity:
                  description: The Pod Security level that the edges enforce on the team's namespace.
                  type: string
                  enum: [privileged, baseline, restricted]
                  default: baseline
