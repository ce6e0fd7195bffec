{{/* Drover's rights on a hub, as docs/concepts/trust.md lists them.
Takes the root, the roles' name and labels, and a subject. */}}
{{- define "drover.rbac" -}}
{{- include "drover.grant" (merge (dict "rules" (include "drover.rules.cluster" .root)) .) }}
{{ include "drover.grant" (merge (dict "namespace" "drover-system" "rules" (include "drover.rules.system" .)) .) }}
{{- end -}}

{{- define "drover.rules.cluster" -}}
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
{{- /* An Event is in its object's namespace, and a team's RolloutRequest in the team's. */}}
- apiGroups: [""]
  resources: [events]
  verbs: [create]
- apiGroups: [drover.dev]
  resources: [rolloutrequests]
  verbs: [delete]
{{- /* The gateway asks the hub who a command's caller is, and what they may read. */}}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- /* The mailboxes. RBAC cannot name namespaces by a prefix. */}}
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
{{- if .Values.rbac.collect }}
{{- /* The mirrors. They are only in the namespaces drover-from-*, which RBAC cannot name by their prefix either. */}}
- apiGroups: [""]
  resources: [configmaps, secrets]
  verbs: [create, patch, delete]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [delete]
{{- end }}
{{- range .Values.dialects }}
{{ include (printf "drover.rules.cluster.%s" .) $ }}
{{- end }}
{{- with .Values.rbac.extraRules }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{- define "drover.rules.system" -}}
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, create]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, create, patch, delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, patch]
{{- end -}}

{{/* Those of `drover install`. An apply names what it creates, so even that right can be limited by name. */}}
{{- define "drover.rules.install" -}}
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [drover-system]
  verbs: [create, patch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames:
    - edgeclusters.drover.dev
    - propagations.drover.dev
    - rolloutrequests.drover.dev
    - mailboxindexes.drover.dev
    - edgegrants.drover.dev
    - teampropagations.drover.dev
  verbs: [create, patch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames: [manifestworks.work.open-cluster-management.io]
  verbs: [get, create, patch]
{{- /* Without escalate it would need the agents' rights in every mailbox, where Secrets are, and the teams'. */}}
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles]
  resourceNames: [drover-agent, drover-team-edit, drover-team-view]
  verbs: [create, patch, escalate]
{{- /* It may grant every account the right to read the gateway's address, since it has that right itself. */}}
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  resourceNames: [drover-gateway-address]
  verbs: [create, patch]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [drover-gateway]
  verbs: [get]
{{- range .Values.dialects }}
{{ include (printf "drover.rules.install.%s" .) $ }}
{{- end }}
{{- end -}}

{{/* A role and its binding, for the whole cluster unless it is given a namespace. */}}
{{- define "drover.grant" -}}
{{- $role := empty .namespace | ternary "ClusterRole" "Role" -}}
{{- $metadata := pick . "name" "namespace" "labels" "annotations" -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ quote .name }}}
subjects: {{- list .subject | toYaml | nindent 2 }}
{{- end -}}
