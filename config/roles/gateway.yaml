# Lets every account read where the gateway is, and which authority to trust there. `drover run` publishes both.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-gateway-address
  namespace: drover-system
  labels:
    drover.dev/installed: "true"
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [drover-gateway]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-gateway-address
  namespace: drover-system
  labels:
    drover.dev/installed: "true"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-gateway-address}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
