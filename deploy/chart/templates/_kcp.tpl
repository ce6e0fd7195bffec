{{/* What the dialect kcp adds to Drover's rights on a hub. */}}
{{- define "drover.rules.cluster.kcp" -}}
- apiGroups: [workload.kcp.io, scheduling.kcp.io, apis.kcp.io]
  resources: [synctargets, locations, placements, apibindings]
  verbs: [patch]
{{- /* The mirrors. */}}
- apiGroups: [""]
  resources: [persistentvolumes]
  verbs: [create, patch, delete]
{{- /* It labels all that a Placement sends. With every kind here, it could rewrite RBAC and reach into nodes. */}}
- apiGroups: [""]
  resources:
    - namespaces
    - configmaps
    - secrets
    - serviceaccounts
    - services
    - persistentvolumeclaims
    - pods
    - podtemplates
    - replicationcontrollers
    - limitranges
    - resourcequotas
  verbs: [patch]
- apiGroups: [apps]
  resources: [deployments, statefulsets, daemonsets, replicasets, controllerrevisions]
  verbs: [patch]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [patch]
- apiGroups: [autoscaling, policy, networking.k8s.io, resource.k8s.io]
  resources:
    - horizontalpodautoscalers
    - poddisruptionbudgets
    - ingresses
    - networkpolicies
    - resourceclaims
    - resourceclaimtemplates
  verbs: [patch]
{{- end -}}

{{/* And to those of `drover install`. */}}
{{- define "drover.rules.install.kcp" -}}
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames:
    - synctargets.workload.kcp.io
    - locations.scheduling.kcp.io
    - placements.scheduling.kcp.io
    - apibindings.apis.kcp.io
  verbs: [create, patch]
- apiGroups: [scheduling.kcp.io]
  resources: [locations]
  resourceNames: [default]
  verbs: [create, patch]
{{- end -}}
