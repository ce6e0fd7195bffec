# Sends the Namespace shop to one SyncTarget. It needs `drover install --dialect kcp`, and an EdgeCluster edge-1.
apiVersion: workload.kcp.io/v1alpha1
kind: SyncTarget
metadata:
  name: edge-1
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: scheduling.kcp.io/v1alpha1
kind: Placement
metadata:
  name: shop
spec:
  locationResource: {group: workload.kcp.io, version: v1alpha1, resource: synctargets}
  locationSelectors: [{}]
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: shop}
