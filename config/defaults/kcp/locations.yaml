# `drover install` creates this when it creates the CRD, and never again. kcp made one in each workspace.
apiVersion: scheduling.kcp.io/v1alpha1
kind: Location
metadata:
  name: default
spec:
  resource: {group: workload.kcp.io, version: v1alpha1, resource: synctargets}
  instanceSelector: {}
