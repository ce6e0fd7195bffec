# Kubernetes aggregates these into its own roles admin, edit and view. A RoleBinding to one of those in a hub namespace
# is then all that a team needs there. Only Drover writes a status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-team-edit
  labels:
    drover.dev/installed: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [drover.dev]
    resources: [teampropagations, rolloutrequests]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-team-view
  labels:
    drover.dev/installed: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [drover.dev]
    resources: [teampropagations, rolloutrequests]
    verbs: [get, list, watch]
