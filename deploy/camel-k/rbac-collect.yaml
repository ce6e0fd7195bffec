# Apply this as well as rbac.yaml if a Propagation has `collect`. Drover writes only in the namespaces drover-from-*,
# but RBAC cannot name namespaces by a prefix.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: drover-camel-k-collect}
rules:
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [create, patch, delete]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: drover-camel-k-collect}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-camel-k-collect}
subjects:
  - {kind: ServiceAccount, name: drover-camel-k, namespace: drover-system}
