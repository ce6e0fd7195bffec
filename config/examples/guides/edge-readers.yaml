# Lets the group "on-call" read pods, logs and workloads on every edge. See docs/guides/looking.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: edge-reader
rules:
  - apiGroups: [drover.dev]
    resources: [edgeclusters/proxy]   # Add resourceNames to open only some edges.
    verbs: [get]
  - apiGroups: ["", apps, batch]
    resources: [pods, pods/log, events, deployments, replicasets, statefulsets, daemonsets, jobs, cronjobs]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: edge-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edge-reader}
subjects:
  - {kind: Group, name: on-call, apiGroup: rbac.authorization.k8s.io}
