{{/* What the dialect kubestellar adds to Drover's rights on a hub. */}}
{{- define "drover.rules.cluster.kubestellar" -}}
- apiGroups: [control.kubestellar.io]
  resources: [bindings, combinedstatuses]
  verbs: [create, patch, delete]
{{- /* To take KubeStellar's finalizer off an exported policy that is being deleted. */}}
- apiGroups: [control.kubestellar.io, edge.kubestellar.io]
  resources: [bindingpolicies, placements]
  verbs: [patch]
{{- /* It labels objects whose status is asked for. With every kind here, it could rewrite RBAC and Secrets. */}}
- apiGroups: [apps]
  resources: [deployments, statefulsets, daemonsets, replicasets]
  verbs: [patch]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [patch]
- apiGroups: [""]
  resources: [pods, services]
  verbs: [patch]
{{- end -}}

{{/* And to those of `drover install`. */}}
{{- define "drover.rules.install.kubestellar" -}}
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames:
    - bindingpolicies.control.kubestellar.io
    - bindings.control.kubestellar.io
    - combinedstatuses.control.kubestellar.io
    - customtransforms.control.kubestellar.io
    - statuscollectors.control.kubestellar.io
    - placements.edge.kubestellar.io
  verbs: [create, patch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [managedclusters.cluster.open-cluster-management.io]
  verbs: [get, create, patch]
{{- end -}}
