# One set of manifests, and each shop's own number, password and host name. See docs/guides/per-shop-settings.md.
apiVersion: v1
kind: Namespace
metadata:
  name: checkout
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: checkout
data:
  shop: ${edge.labels.shop}
  lanes: "8"
---
apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: checkout
stringData:
  url: postgres://checkout:${edge.secret.password}@db/shop
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: checkout
  namespace: checkout
spec:
  rules:
    - host: shop.example.com
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: checkout
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [checkout]
  overrides:
    - clusters:
        matchLabels: {size: small}
      objects: {kinds: [ConfigMap], names: [settings]}
      merge:
        data: {lanes: "2"}
    - objects: {kinds: [Ingress]}
      patch:
        - op: replace
          path: /spec/rules/0/host
          value: shop-${edge.labels.shop}.example.com
    - substitute: true
