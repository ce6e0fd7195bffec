# Brings back the password that an operator generates on each edge. See docs/guides/collecting.md.
apiVersion: v1
kind: Namespace
metadata:
  name: invoices
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: invoices
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [invoices]
  collect:
    - kinds: [Secret]
      namespaces: [invoices]
      names: [db-password]
    - kinds: [ConfigMap, Secret]
      namespaces: [invoices]
      selector:
        matchLabels: {example.com/report: hub}
