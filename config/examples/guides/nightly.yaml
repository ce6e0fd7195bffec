# A change reaches each shop at night, and all but the canaries after an approval. See docs/guides/nightly-rollout.md.
apiVersion: v1
kind: Namespace
metadata:
  name: kiosk
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiosk
  namespace: kiosk
spec:
  replicas: 1
  selector:
    matchLabels: {app: kiosk}
  template:
    metadata:
      labels: {app: kiosk}
    spec:
      containers:
        - name: main
          image: nginx:1.28-alpine
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: kiosk
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [kiosk]
  rollout:
    waves:
      - matchLabels: {ring: canary}
    approve: [2]
    windows:
      - {start: "0 2 * * *", duration: 2h}
