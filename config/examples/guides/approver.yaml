# Lets the group release-managers approve, undo and resume rollouts. See docs/guides/nightly-rollout.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rollout-approver
rules:
  - apiGroups: [drover.dev]
    resources: [propagations]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rollout-approver
  namespace: drover-system
rules:
  - apiGroups: [drover.dev]
    resources: [rolloutrequests]
    verbs: [create, get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rollout-approver
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollout-approver}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: release-managers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rollout-approver
  namespace: drover-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rollout-approver}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: release-managers}
