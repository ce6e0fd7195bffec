# Six replicas on two edges in different zones. A lost edge is replaced. See docs/guides/failover.md.
apiVersion: v1
kind: Namespace
metadata:
  name: orders
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
  namespace: orders
spec:
  replicas: 6
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      containers:
        - name: main
          image: nginx:1.28-alpine
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: orders
spec:
  clusters:
    selector: {}
    count: 2
    spreadBy: zone
    failoverAfter: 2m
  objects:
    - namespaces: [orders]
  replicas: Divide
