# All that an agent may do on the hub. A RoleBinding in each mailbox grants it there, and nowhere else.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-agent
  labels:
    drover.dev/installed: "true"
rules:
  - apiGroups: [work.open-cluster-management.io]
    resources: [manifestworks]
    verbs: [get, list, watch]
  - apiGroups: [work.open-cluster-management.io]
    resources: [manifestworks/status]
    verbs: [patch]
  - apiGroups: [drover.dev]
    resources: [mailboxindexes]
    verbs: [get, list, watch]
  # An apply names what it creates, so even that right can be limited by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [drover-agent]
    verbs: [get, create, patch]
