# For KubectlParityIT. `create` is a manifest. `change` and `empty` are merge patches to it, applied in that order;
# `empty` takes away what it can. NAME stands for the test's namespace, and names its cluster-scoped objects.
parts:
  - &here {name: a, namespace: NAME}
  - &global {name: NAME}
  - &kept {name: NAME, annotations: {drover.dev/on-removal: Delete}}
  - &noted {metadata: {annotations: {note: one}}}
  - &unnoted {metadata: {annotations: {note: null}}}
  - &rich
    containers:
      - name: web
        image: web:1
        args: [--port, "80"]
        env: [{name: A, value: "1"}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        ports: [{name: http, containerPort: 80}]
        resources: {limits: {cpu: 500m, memory: 64Mi}}
        securityContext: {runAsUser: 1, capabilities: {drop: [ALL]}}
        livenessProbe: {httpGet: {port: http}}
        volumeMounts: [{name: cache, mountPath: /cache}]
    volumes: [{name: cache, emptyDir: {medium: Memory}}]
    nodeSelector: {disk: ssd}
    securityContext: {fsGroup: 2}
    tolerations: [{key: edge, operator: Exists}]
  - &changed
    containers:
      - name: web
        image: web:2
        env: [{name: B, value: "2"}, {name: C, value: ""}]
        ports: [{name: http, containerPort: 8080}]
        resources: {requests: {cpu: "0.1"}}
        securityContext: {runAsUser: 0, capabilities: {add: [NET_ADMIN]}}
        livenessProbe: {tcpSocket: {port: http}}
        volumeMounts: [{name: cache, mountPath: /var/cache}]
      - {name: helper, image: helper:1}
    volumes: [{name: cache, emptyDir: {sizeLimit: 1Gi}}]
    nodeSelector: {disk: null, zone: a}
  - &bare
    containers: [{name: web, image: web:2, env: [], ports: [], resources: {}, securityContext: {capabilities: {}}}]
    volumes: [{name: cache, emptyDir: {}}]
    nodeSelector: {zone: null}
    securityContext: {fsGroup: null}
    tolerations: []
  - &task {restartPolicy: Never, containers: [{name: task, image: task:1}]}
  - &rule {apiGroups: [NAME.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}
  - &hook
    name: a.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: NAME, name: a}}
    rules: [*rule]
    namespaceSelector: {matchLabels: {a: b}}
  - &bareHook
    name: a.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: NAME, name: a}}
    rules: []
    namespaceSelector: {}
  - &devices {devices: {requests: [{name: gpu, exactly: {deviceClassName: NAME}}]}}
cases:
  - create: {apiVersion: v1, kind: Namespace, metadata: {name: NAME-other, labels: {team: a}}}
    change: {metadata: {labels: {team: b}}}
    empty: {metadata: {labels: {team: null}}}
  - create: {apiVersion: v1, kind: ConfigMap, metadata: *here, data: {a: "1", b: "on"}, binaryData: {c: AAE=}}
    change: {data: {a: null, d: ""}}
    empty: {data: {b: null, d: null}, binaryData: {c: null}}
  - create: {apiVersion: v1, kind: Secret, metadata: *here, data: {a: MQ==, b: Mg==}}
    change: {data: {a: null, c: ""}}
    empty: {data: {b: null, c: null}}
  - create: {apiVersion: v1, kind: ServiceAccount, metadata: *here, imagePullSecrets: [{name: a}], secrets: [{name: a}]}
    change: {automountServiceAccountToken: false, imagePullSecrets: [{name: b}, {name: b}]}
    empty: {automountServiceAccountToken: null, imagePullSecrets: [], secrets: []}
  - create:
      {apiVersion: v1, kind: Service, metadata: *here,
       spec: {type: NodePort, selector: {app: a}, sessionAffinity: ClientIP, ports: [{name: a, port: 80, nodePort: 30007}]}}
    change:
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, sessionAffinity: None,
             ports: [{name: a, port: 80, nodePort: 30007}, {name: b, port: 81}]}
    empty: {spec: {type: ClusterIP, externalTrafficPolicy: null, selector: {app: null}, ports: [{name: b, port: 81}]}}
  - create: {apiVersion: v1, kind: Service, metadata: {name: b, namespace: NAME}, spec: {clusterIP: None, ports: [{port: 80}]}}
    change: {spec: {publishNotReadyAddresses: true, ports: [{port: 53, protocol: UDP}]}}
    empty: {spec: {publishNotReadyAddresses: null, ports: []}}
  - create:
      {apiVersion: v1, kind: Service, metadata: {name: c, namespace: NAME},
       spec: {clusterIP: "", externalIPs: [192.0.2.1], ports: [{port: 80}]}}
    change: {spec: {externalIPs: [192.0.2.2]}}
    empty: {spec: {type: ExternalName, externalName: db.example.com, externalIPs: []}}
  - create:
      {apiVersion: v1, kind: LimitRange, metadata: *here, spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 9Gi}}]}}
    change: {spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 1Mi}}]}}
    empty: {spec: {limits: []}}
  - create: {apiVersion: v1, kind: ResourceQuota, metadata: *here, spec: {hard: {count/things.example.com: "1"}}}
    change: {spec: {hard: {count/things.example.com: "0"}}}
    empty: {spec: {hard: {count/things.example.com: null}}}
  - create:
      {apiVersion: v1, kind: PersistentVolumeClaim,
       metadata: {name: a, namespace: NAME, annotations: {drover.dev/on-removal: Delete}},
       spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    change: *noted
    empty: *unnoted
  - create:
      {apiVersion: v1, kind: PersistentVolume, metadata: *kept,
       spec: {storageClassName: NAME, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, mountOptions: [hard],
              nfs: {server: nfs.example.com, path: /a}}}
    change: {spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteMany]}}
    empty: {spec: {mountOptions: []}}
  - create:
      {apiVersion: v1, kind: Pod, metadata: *here,
       spec: {containers: [{name: web, image: "web:1", resources: {limits: {cpu: "1"}}}], initContainers: [{name: init, image: "init:1"}]}}
    change:
      metadata: {annotations: {note: one}}
      spec:
        activeDeadlineSeconds: 90000
        containers: [{name: web, image: "web:2", resources: {limits: {cpu: "1"}}}]
        initContainers: [{name: init, image: "init:2"}]
    empty: *unnoted
  - create: {apiVersion: v1, kind: PodTemplate, metadata: *here, template: {spec: *rich}}
    change: {template: {spec: *changed}}
    empty: {template: {spec: *bare}}
  - create:
      {apiVersion: v1, kind: ReplicationController, metadata: *here,
       spec: {replicas: 0, selector: {app: rc}, template: {metadata: {labels: {app: rc}}, spec: *rich}}}
    change: {spec: {template: {spec: *changed}}}
    empty: {spec: {template: {spec: *bare}}}
  - create:
      {apiVersion: apps/v1, kind: Deployment, metadata: *here,
       spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}, annotations: {a: b}}, spec: *rich}}}
    change: {spec: {replicas: 2, strategy: {type: Recreate}, template: {spec: *changed}}}
    empty: {spec: {replicas: null, strategy: {type: null}, template: {metadata: {annotations: {a: null}}, spec: *bare}}}
  - create:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: repeats, namespace: NAME}
      spec:
        selector: {matchLabels: {app: repeats}}
        template:
          metadata: {labels: {app: repeats}}
          spec:
            containers:
              - name: web
                image: web:1
                args: [--old]
                env: &twice [{name: PATH, value: /a}, {name: PATH, value: "$(PATH):/b"}]
                ports: &shared [{name: http, containerPort: 80}, {name: metrics, containerPort: 80}]
    change: {spec: {template: {spec: {containers: [{name: web, image: "web:2", env: *twice, ports: *shared}]}}}}
    empty: {spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}}
  - create:
      {apiVersion: apps/v1, kind: ReplicaSet, metadata: *here,
       spec: {replicas: 0, selector: {matchLabels: {app: rs}}, template: {metadata: {labels: {app: rs}}, spec: *rich}}}
    change: {spec: {minReadySeconds: 1, template: {spec: *changed}}}
    empty: {spec: {minReadySeconds: null, template: {spec: *bare}}}
  - create:
      {apiVersion: apps/v1, kind: StatefulSet, metadata: *here,
       spec: {replicas: 0, serviceName: b, selector: {matchLabels: {app: set}}, template: {metadata: {labels: {app: set}}, spec: *rich},
              volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
    change: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, template: {spec: *changed}}}
    empty: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: null}, template: {spec: *bare}}}
  - create:
      {apiVersion: apps/v1, kind: DaemonSet, metadata: *here,
       spec: {selector: {matchLabels: {app: ds}}, template: {metadata: {labels: {app: ds}}, spec: *rich}}}
    change: {spec: {updateStrategy: {type: OnDelete}, template: {spec: *changed}}}
    empty: {spec: {updateStrategy: {type: null}, template: {spec: *bare}}}
  - create: {apiVersion: apps/v1, kind: ControllerRevision, metadata: *here, revision: 1, data: {a: {b: 1}}}
    change: {revision: 2}
    empty: {revision: 0}
  - create: {apiVersion: batch/v1, kind: Job, metadata: *here, spec: {suspend: true, template: {spec: *task}}}
    change: {spec: {parallelism: 2, ttlSecondsAfterFinished: 9000}}
    empty: {spec: {ttlSecondsAfterFinished: null}}
  - create:
      {apiVersion: batch/v1, kind: CronJob, metadata: *here,
       spec: {schedule: 0 0 1 1 *, jobTemplate: {metadata: {labels: {a: b}}, spec: {template: {spec: *task}}}}}
    change: {spec: {timeZone: Etc/UTC, concurrencyPolicy: Forbid, successfulJobsHistoryLimit: 0}}
    empty: {spec: {timeZone: null, concurrencyPolicy: null, jobTemplate: {metadata: {labels: {a: null}}}}}
  - create:
      {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *here,
       spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: absent}}}
    change:
      spec:
        behavior: {scaleDown: {stabilizationWindowSeconds: 0}}
        metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 50}}}]
    empty: {spec: {behavior: {scaleDown: null}, metrics: []}}
  - create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: *here, spec: {minAvailable: 1, selector: {matchLabels: {app: x}}}}
    change: {spec: {minAvailable: null, maxUnavailable: 0}}
    empty: {spec: {selector: {matchLabels: null}}}
  - create:
      {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: *here,
       spec: {podSelector: {matchLabels: {app: a}}, ingress: [{from: [{namespaceSelector: {}}], ports: [{port: 80}]}]}}
    change: {spec: {policyTypes: [Ingress, Egress], egress: [{}]}}
    empty: {spec: {podSelector: {matchLabels: null}, ingress: [], egress: []}}
  - create:
      {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: *here,
       spec: {tls: [{secretName: a}], rules: [{host: a.example.com}], defaultBackend: {service: {name: a, port: {number: 80}}}}}
    change: {spec: {ingressClassName: NAME, defaultBackend: {service: {port: {number: null, name: http}}}}}
    empty: {spec: {ingressClassName: null, tls: [], rules: []}}
  - create: {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: *global, spec: {controller: example.com/a}}
    change: {spec: {parameters: {kind: Thing, name: a}}}
    empty: {spec: {parameters: null}}
  - create: {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.9}, spec: {parentRef: {group: example.com, resource: things, name: a}}}
    change: *noted
    empty: *unnoted
  - create: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: *global, spec: {cidrs: [198.51.100.0/28]}}
    change: *noted
    empty: *unnoted
  - create: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: *here, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
    change: {rules: [{apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get, list]}]}
    empty: {rules: []}
  - create: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: *global, rules: [{nonResourceURLs: [/a], verbs: [get]}]}
    change: {rules: [{apiGroups: [NAME.example.com], resources: ["*"], verbs: [get]}]}
    empty: {rules: []}
  - create:
      {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: *here,
       roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: a}]}
    change: {subjects: [{kind: Group, name: NAME}]}
    empty: {subjects: []}
  - create:
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: *global,
       roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: NAME}, subjects: [{kind: User, name: NAME}]}
    change: {subjects: [{kind: ServiceAccount, namespace: NAME, name: a}]}
    empty: {subjects: []}
  - create: {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: *global, webhooks: [*hook]}
    change: {webhooks: [*bareHook]}
    empty: {webhooks: []}
  - create: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: *global, webhooks: [*hook]}
    change: {webhooks: [*bareHook]}
    empty: {webhooks: []}
  - create:
      {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: *global,
       spec: {matchConstraints: {resourceRules: [*rule], objectSelector: {matchLabels: {a: b}}}, validations: [{expression: "true"}]}}
    change: {spec: {failurePolicy: Ignore, variables: [{name: a, expression: "1"}], matchConditions: [{name: a, expression: "true"}]}}
    empty: {spec: {variables: [], matchConditions: [], matchConstraints: {objectSelector: {matchLabels: null}}}}
  - create:
      {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: *global,
       spec: {policyName: NAME, validationActions: [Audit, Warn], matchResources: {namespaceSelector: {matchLabels: {a: b}}}}}
    change: {spec: {validationActions: [Deny]}}
    empty: {spec: {matchResources: {namespaceSelector: null}}}
  - create:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: things.NAME.example.com}
      spec:
        group: NAME.example.com
        scope: Namespaced
        names: {kind: Thing, plural: things, shortNames: [NAME]}
        versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object}}}]
    change:
      spec:
        names: {categories: [NAME-all]}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, default: {}}}}}}
    empty: {spec: {names: {shortNames: [], categories: []}}}
  - create:
      {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.NAME.example.org},
       spec: {group: NAME.example.org, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
    change: {spec: {versionPriority: 2}}
    empty: {}
  - create:
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: *global
      spec:
        signerName: example.com/a
        usages: [client auth]
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBSFBSZ0FBcDlNUUhrYW1qWENFTwp1M29ZZThOZXNrRDJ5WjIxd1lFdlJydldvQUF3QlFZREsyVndBMEVBT3lmazFhVEdTT2NRc21XaE1QZldOS1RzCmFDbEJ5d29jTmRRTjJMbElnSDJOTTc2OFpNbWNXVG1GK1ZROENvVG00S3l0dWIwZ0l6OEEvL3JNeXFaZ0R3PT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
    change: *noted
    empty: *unnoted
  - create:
      {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: *global,
       spec: {type: Limited, limited: {nominalConcurrencyShares: 1, limitResponse: {type: Queue, queuing: {queues: 8, handSize: 2}}}}}
    change: {spec: {limited: {lendablePercent: 10, limitResponse: {type: Reject, queuing: null}}}}
    empty: {spec: {limited: {lendablePercent: null}}}
  - create:
      {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: *global, spec: {priorityLevelConfiguration: {name: NAME}}}
    change:
      spec:
        distinguisherMethod: {type: ByUser}
        rules: [{subjects: [{kind: User, user: {name: NAME}}], nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]}]
    empty: {spec: {distinguisherMethod: null, rules: []}}
  - create: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: NAME-a}, handler: a, overhead: {podFixed: {cpu: 10m}}}
    change: {scheduling: {nodeSelector: {a: b}, tolerations: [{key: a, operator: Exists}]}}
    empty: {overhead: {podFixed: null}, scheduling: {nodeSelector: {a: null}, tolerations: []}}
  - create: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: *global, value: 0}
    change: {description: low}
    empty: {description: ""}
  - create:
      {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: *global, provisioner: example.com/a, parameters: {a: b},
       mountOptions: [hard]}
    change: {allowVolumeExpansion: true, allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]}
    empty: {allowVolumeExpansion: null, mountOptions: [], allowedTopologies: []}
  - create: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: *global, driverName: a.example.com, parameters: {a: b}}
    change: *noted
    empty: *unnoted
  - create: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: *global, spec: {attachRequired: false}}
    change: {spec: {storageCapacity: true, tokenRequests: [{audience: ""}]}}
    empty: {spec: {storageCapacity: null, tokenRequests: []}}
  - create: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: *global, spec: {drivers: [{name: a.example.com, nodeID: a}]}}
    change: {spec: {drivers: [{name: b.example.com, nodeID: a, topologyKeys: [zone]}]}}
    empty: {spec: {drivers: []}}
  - create: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: *here, storageClassName: NAME, nodeTopology: {}, capacity: 1Gi}
    change: {capacity: "0", maximumVolumeSize: 1Mi}
    empty: {capacity: null, maximumVolumeSize: null}
  - create:
      {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: *global,
       spec: {attacher: a.example.com, nodeName: a, source: {persistentVolumeName: NAME}}}
    change: *noted
    empty: *unnoted
  - create: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: *global, spec: {selectors: [{cel: {expression: "true"}}]}}
    change: {spec: {config: [{opaque: {driver: a.example.com, parameters: {a: {}}}}]}}
    empty: {spec: {selectors: [], config: []}}
  - create: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: *here, spec: *devices}
    change: *noted
    empty: *unnoted
  - create: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: *here, spec: {spec: *devices}}
    change: *noted
    empty: *unnoted
  - create:
      {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: *global,
       spec: {driver: a.example.com, allNodes: true, pool: {name: a, generation: 0, resourceSliceCount: 1}, devices: [{name: a}]}}
    change: {spec: {pool: {generation: 1}, devices: [{name: a, attributes: {fast: {bool: false}}}]}}
    empty: {spec: {devices: []}}
