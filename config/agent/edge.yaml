# Drover's agent, for `kubectl apply` on one edge. The Secret opens that edge's copies, so keep this file private.
apiVersion: v1
kind: Namespace
metadata:
  name: drover-agent
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: drover-agent
  namespace: drover-agent
---
# Any kind may travel, RBAC included. To limit what the hub can do here, bind a narrower role. To serve a team, that
# role must let the agent impersonate the user drover:team:NAMESPACE, bind the grant's ClusterRole, and patch Namespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-agent
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: drover-agent, namespace: drover-agent}
---
apiVersion: v1
kind: Secret
metadata:
  name: drover-agent
  namespace: drover-agent
data:
  name: "${name}"
  kubeconfig: "${kubeconfig}"
---
# The same on every edge, so that one Propagation can upgrade them all.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: drover-agent
  namespace: drover-agent
  labels:
    app.kubernetes.io/name: drover
    app.kubernetes.io/component: agent
  annotations:
    # As a copy it must outlast a drain, which the agent itself carries out.
    drover.dev/on-removal: Orphan
spec:
  replicas: 1
  # Two agents would both write.
  strategy: {type: Recreate}
  selector:
    matchLabels:
      app.kubernetes.io/name: drover
      app.kubernetes.io/component: agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: drover
        app.kubernetes.io/component: agent
    spec:
      serviceAccountName: drover-agent
      # Drover reads any DROVER_ variable as a setting.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          image: "${image}"
          imagePullPolicy: IfNotPresent
          args: [agent]
          env:
            - name: DROVER_NAME
              valueFrom:
                secretKeyRef: {name: drover-agent, key: name}
            - {name: DROVER_KUBECONFIG, value: /etc/drover/hub/kubeconfig}
            - {name: DROVER_HTTP_HOST, value: 0.0.0.0}
            - {name: DROVER_HTTP_PORT, value: "8080"}
            - {name: JAVA_TOOL_OPTIONS, value: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms24m -Xmn12m}
          ports:
            - {name: http, containerPort: 8080}
          # The heap starts small, and may grow to 70% of the limit.
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 512Mi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: hub, mountPath: /etc/drover/hub, readOnly: true}
      volumes:
        - name: hub
          secret: {secretName: drover-agent}
