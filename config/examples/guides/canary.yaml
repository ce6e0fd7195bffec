# A change reaches the canary edges first, and the rest ten at a time. See docs/guides/canary.md.
apiVersion: v1
kind: Namespace
metadata:
  name: till
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
  namespace: till
spec:
  replicas: 2
  selector:
    matchLabels: {app: till}
  template:
    metadata:
      labels: {app: till}
    spec:
      containers:
        - name: main
          image: nginx:1.28-alpine
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: till
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [till]
  rollout:
    waves:
      - matchLabels: {ring: canary}
    maxInFlight: 10
    soak: 5m
