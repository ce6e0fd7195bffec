apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: edgeclusters.drover.dev
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: EdgeCluster
    listKind: EdgeClusterList
    plural: edgeclusters
    singular: edgecluster
    shortNames: [edge, edges]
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
        - {name: Cordoned, type: boolean, jsonPath: .spec.unschedulable}
        - {name: Drain, type: boolean, jsonPath: .spec.drain}
        - {name: Drained, type: string, jsonPath: '.status.conditions[?(@.type=="Drained")].status'}
        - {name: Suspended, type: boolean, jsonPath: .spec.suspend}
        - {name: Held, type: string, jsonPath: '.status.conditions[?(@.type=="WithdrawalHeld")].status'}
        - {name: Hub-Behind, type: string, jsonPath: '.status.conditions[?(@.type=="HubBehind")].status'}
        - {name: Version, type: string, jsonPath: .status.kubernetesVersion}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Agent, type: string, priority: 1, jsonPath: .status.agentVersion}
        - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      schema:
        openAPIV3Schema:
          description: >-
            An EdgeCluster is a cluster that Drover delivers copies to. Propagations choose edges by their labels.
            Deleting one makes Drover forget the edge and touches nothing on it; drain it first to empty it.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: "!has(self.spec.pull) || (self.metadata.name.size() <= 51 && !self.metadata.name.contains('.'))"
              message: >-
                a pull edge's name may have no dot and at most 51 characters, since its mailbox is the namespace
                drover-edge-NAME
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: How to reach the edge, and whether it takes work.
              type: object
              x-kubernetes-validations:
                - rule: has(self.push) != has(self.pull)
                  message: give exactly one of push and pull
              properties:
                push:
                  description: Drover dials the edge's API server with a kubeconfig that is stored on the hub.
                  type: object
                  required: [secretName]
                  properties:
                    secretName:
                      description: >-
                        The name of a Secret in drover-system whose key "kubeconfig" holds the edge's kubeconfig.
                        It must be self-contained: exec, auth-provider and references to files are refused.
                      type: string
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                pull:
                  description: >-
                    An agent on the edge dials out. It takes its copies from Drover's gateway, or else from the hub
                    namespace drover-edge-NAME. "drover join --pull" makes its credentials.
                  type: object
                  properties:
                    gateway:
                      description: >-
                        The agent dials Drover's gateway, and the hub stores nothing for each copy. The agent needs
                        other credentials for that, so change it with "drover join --pull", with or without --gateway.
                      type: boolean
                limits:
                  description: >-
                    Spares a small edge. They hold for the requests that deliver and withdraw copies, and not for
                    watches or for the probe every few seconds.
                  type: object
                  properties:
                    concurrency:
                      description: How many requests may be under way at once. Default drover.edge.concurrency.
                      type: integer
                      minimum: 1
                      maximum: 256
                    requestsPerSecond:
                      description: How many requests may start in a second. Default no limit.
                      type: integer
                      minimum: 1
                      maximum: 10000
                unschedulable:
                  description: >-
                    Cordons the edge. No Propagation newly chooses it; what it already has stays and is kept current.
                  type: boolean
                  default: false
                drain:
                  description: >-
                    Empties the edge. No Propagation keeps it, so its copies are withdrawn. The condition Drained turns
                    True once none is left.
                  type: boolean
                  default: false
                suspend:
                  description: >-
                    Changes nothing on the edge, not even what has drifted. Status still returns, and each copy's
                    removal rule is still recorded.
                  type: boolean
                  default: false
                weight:
                  description: "The edge's share of the replicas that a Propagation divides. Omitted: 1."
                  type: integer
                  format: int32
                  minimum: 0
                  maximum: 1000000
                timeZone:
                  description: >-
                    The IANA name of the time zone in which the edge's rollout windows open, such as Europe/Berlin.
                    Omitted: UTC.
                  type: string
                  maxLength: 64
                  pattern: '^[A-Za-z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+){0,2}$'
                  x-kubernetes-validations:
                    # getHours fails for a zone that the API server does not know. Local is the server's own zone.
                    - rule: self != 'Local' && timestamp('2026-01-01T00:00:00Z').getHours(self) >= 0
                      message: timeZone must be an IANA name, such as Europe/Berlin
                valuesSecretName:
                  description: >-
                    The name of a Secret in drover-system whose keys are this edge's values for ${edge.secret.KEY}.
                  type: string
                  maxLength: 253
                  pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
            status:
              description: What Drover last saw of the edge.
              type: object
              default: {observedGeneration: -1}
              properties:
                observedGeneration:
                  description: The metadata.generation that this status speaks of; -1 until Drover has written one.
                  type: integer
                  format: int64
                  default: -1
                kubernetesVersion:
                  description: The version that the edge's API server reports.
                  type: string
                agentVersion:
                  description: The version of Drover that a pull edge's agent reports.
                  type: string
                conditions:
                  description: >-
                    Ready is True while Drover reaches the edge, or hears from its agent, and its copies can be listed.
                    Drained is True once a draining edge holds no copy.
                    WithdrawalHeld is True while the brake holds deletions there, and HubBehind while the edge has
                    changes that a restored hub lacks; "drover release" ends both. Unjoined is there during an unjoin.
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
                problems:
                  description: >-
                    Copies that are no longer wanted on this edge and cannot be withdrawn. Absent when there is none.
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
