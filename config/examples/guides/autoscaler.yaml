# Each edge scales for its own load, and injects its own CA. See docs/guides/autoscalers.md.
apiVersion: v1
kind: Namespace
metadata:
  name: search
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  namespace: search
spec:
  replicas: 2
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      containers:
        - name: main
          image: nginx:1.28-alpine
          resources:
            requests: {cpu: 100m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: search
  namespace: search
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  minReplicas: 2
  maxReplicas: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: search
  annotations:
    cert-manager.io/inject-ca-from: search/webhook
webhooks:
  - name: indexes.search.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {namespace: search, name: webhook}
    rules:
      - apiGroups: [search.example.com]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [indexes]
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: search
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [search]
    - kinds: [ValidatingWebhookConfiguration]
      names: [search]
  edgeOwned:
    - /webhooks/*/clientConfig/caBundle
