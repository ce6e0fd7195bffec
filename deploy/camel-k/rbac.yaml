# Drover's account, and its rights on this cluster as the hub. `drover install` makes the namespace.
apiVersion: v1
kind: ServiceAccount
metadata: {name: drover-camel-k, namespace: drover-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: drover-camel-k}
rules:
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  - apiGroups: [drover.dev]
    resources: [edgeclusters]
    verbs: [get]
  - apiGroups: ["*"]
    resources: ["*/status"]
    verbs: [patch]
  - apiGroups: [""]
    resources: [namespaces/finalize]
    verbs: [update]
  # An Event is in its object's namespace, and a team's RolloutRequest in the team's.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [drover.dev]
    resources: [rolloutrequests]
    verbs: [delete]
  # The gateway asks the hub who a command's caller is, and what they may read.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # The mailboxes. RBAC cannot name namespaces by a prefix.
  - apiGroups: [work.open-cluster-management.io]
    resources: [manifestworks]
    verbs: [create, patch, delete]
  - apiGroups: [drover.dev]
    resources: [mailboxindexes]
    verbs: [create, patch, delete]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: [drover-agent]
    verbs: [delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [drover-agent]
    verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: drover-camel-k}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-camel-k}
subjects:
  - {kind: ServiceAccount, name: drover-camel-k, namespace: drover-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: drover-camel-k, namespace: drover-system}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: drover-camel-k, namespace: drover-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-camel-k}
subjects:
  - {kind: ServiceAccount, name: drover-camel-k, namespace: drover-system}
