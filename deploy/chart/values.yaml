# docs/guides/production.md explains the choices here. values.schema.json refuses a key that it does not know.

image:
  repository: drover
  # Default: the chart's appVersion.
  tag: ""
  # Outranks the tag: sha256:…
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The start of every object's name. Default: the release's name, with "-drover" unless it has that word.
fullnameOverride: ""

# One leads and the others stand by.
replicas: 2

# Drover's properties, such as `drover.log.format: json`. docs/reference/configuration.md lists them.
# The HTTP address is fixed, the hub's id is hub.id, and the gateway has its own values. The fleet page has no login, and
# answers only through `kubectl port-forward`, unless `drover.http.allowed-hosts` lists the host of an Ingress.
properties: {}

# The TLS port that the agents of pull edges dial. docs/guides/gateway.md explains it.
gateway:
  enabled: false
  # Where agents reach it, such as https://edges.example.com. It goes in the certificate and in each agent's kubeconfig.
  # Default: the Service's name, which only this cluster resolves.
  url: ""
  # Further host names and addresses for the certificate.
  extraHosts: []
  # It leads to the standbys too, from which agents dial again. So no load balancer may tie a client to one pod.
  service:
    type: ClusterIP
    port: 443
    # 0 lets the cluster choose.
    nodePort: 0
    annotations: {}
    loadBalancerSourceRanges: []
  # The life of the certificate that the chart makes. An upgrade in its second half renews it.
  certificateDays: 730
  tls:
    # A Secret with tls.crt and tls.key, such as cert-manager's. Default: the chart makes a certificate, and keeps its
    # authority in the Secret <name>-gateway-ca. Under Argo CD it cannot.
    existingSecret: ""
    # What agents trust: `ca.crt` of that Secret, or `public` authorities.
    trust: ca.crt

# Other projects' kinds that Drover is to serve: [kubestellar, kcp]. This installs their CRDs, and widens Drover's
# rights as docs/concepts/trust.md says. Taking one out again takes back the rights, and leaves the CRDs.
dialects: []

# Your own routes: a file's name, and its text. A change rolls the pods.
#   --set-file 'routes.mine\.yaml=mine.yaml'
routes: {}

# For Drover's container. JVM options go in JAVA_TOOL_OPTIONS, and further Camel components in /opt/drover/lib.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
extraInitContainers: []

# The heap is sized from the memory limit. This suits up to 1,000 edges with 200 objects each. For 10,000 gateway
# edges give each pod 3Gi and two cores, the standby too. docs/performance.md has the figures.
resources:
  requests: {cpu: 250m, memory: 1Gi}
  limits: {memory: 1Gi}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
# Default: over nodes, where that is possible.
topologySpreadConstraints: []

# These two are for every pod of the chart.
priorityClassName: ""
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

# Lets a drain take one of Drover's pods, and one of the hub's API servers, at a time.
disruptionBudget:
  enabled: true

serviceAccount:
  create: true
  name: ""
  annotations: {}

# Drover's rights on the hub. With hub.kubeconfigSecret they are yours to grant.
rbac:
  create: true
  # For a Propagation's `collect`. Lets Drover write Secrets and ConfigMaps in every namespace, and delete Namespaces.
  collect: false
  # Such as `patch` on a custom kind that has no status subresource, or whose objects a dialect is to label.
  extraRules: []

# Runs `drover install`, which puts the CRDs, the agents' role and drover-system on the hub, before each version starts.
install:
  enabled: true
  # With hub.kubeconfigSecret: a Secret like it, for an account that may install. Default: that same Secret.
  kubeconfigSecret: ""

monitoring:
  # These two need the Prometheus Operator. Their labels are what your Prometheus selects them by.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}

# The hub is the cluster that Drover runs on, unless you set kubeconfigSecret or enabled.
hub:
  # A Secret in the release's namespace, whose key `kubeconfig` reaches a hub elsewhere.
  kubeconfigSecret: ""

  # The id on this hub's copies. Set it only to give a rebuilt hub the old one's.
  id: ""

  # Runs a hub. All that follows is for that.
  enabled: false

  # Where people and agents reach it, such as https://hub.example.com. It goes in the certificate and the admin's kubeconfig.
  url: ""
  # Further host names and addresses for the certificate.
  extraHosts: []
  service:
    type: ClusterIP
    port: 443
    # 0 lets the cluster choose.
    nodePort: 0
    annotations: {}
    loadBalancerSourceRanges: []

  oidc:
    issuerURL: ""
    clientID: ""
    # PEM. Default: the image's public authorities.
    caCert: ""
    usernameClaim: sub
    groupsClaim: groups
    # Put before each user and group, so that none can pass for one of the hub's own.
    prefix: "oidc:"

  # What is left empty is made at the first install, and kept in the Secret <name>-hub-keys. Use --set-file.
  keys:
    # PEM, both or neither.
    caCert: ""
    caKey: ""
    # PEM: signs service accounts' tokens.
    signingKey: ""
    # 32 bytes in base64: encrypts Secrets and ManifestWorks in etcd.
    encryptionKey: ""
  # The life of the serving certificate. An upgrade in its second half renews it.
  certificateDays: 730
  # Raise it to replace the tokens of the admin, Drover and the controller manager.
  tokenGeneration: 1
  # With false, the hub's Secrets are yours to apply, as they must be under Argo CD. See docs/guides/argo-cd.md.
  createSecrets: true

  images:
    # Required: the Kubernetes project's registry, with which `kubeadm config images list` starts each line, or a mirror.
    registry: ""
    # The tag of kube-apiserver, kube-controller-manager and kubectl: v1.34 or later.
    kubernetes: v1.34.3
    etcd: 3.6.5-0

  apiServer:
    replicas: 2
    # Admission plugins to leave on, of those that docs/guides/production.md lists, such as ValidatingAdmissionPolicy.
    keepAdmissionPlugins: []
    # They come last, so they outrank the chart's.
    extraArgs: []
    extraVolumes: []
    extraVolumeMounts: []
    resources:
      requests: {cpu: 250m, memory: 512Mi}

  controllerManager:
    extraArgs: []
    resources:
      requests: {cpu: 50m, memory: 128Mi}

  etcd:
    # One member, on a claim that outlasts the release. docs/performance.md has the reasons for its sizes.
    storage:
      # Default: 20Gi, or the size of the claim that is there already.
      size: ""
      # Default: the cluster's.
      className: ""
      existingClaim: ""
    extraArgs: []
    resources:
      requests: {cpu: 100m, memory: 1Gi}
    # With servers, the chart runs no etcd.
    external:
      servers: []
      # A Secret with ca.crt, tls.crt and tls.key.
      secretName: ""
      prefix: /registry

  nodeSelector: {}
  tolerations: []
