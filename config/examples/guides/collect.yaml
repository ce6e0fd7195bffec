# Brings back the password that an operator generates on each edge. See docs/guides/collecting.md.
apiVersion: v1
kind: Namespace
metadata:
  name: orders
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: orders
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [orders]
  collect:
    - kinds: [Secret]
      namespaces: [orders]
      names: [db-password]
    - kinds: [ConfigMap, Secret]
      namespaces: [orders]
      selector:
        matchLabels: {example.com/report: hub}
