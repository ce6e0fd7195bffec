{{/* Takes the root and the name of one of the Kubernetes project's images. */}}
{{- define "drover.hub.image" -}}
{{- $images := (first .).Values.hub.images -}}
{{- printf "%s/%s:%s" $images.registry (last .) (eq (last .) "etcd" | ternary $images.etcd $images.kubernetes) | quote -}}
{{- end -}}

{{/* These two are the hub's and its etcd's names inside the cluster. */}}
{{- define "drover.hub.host" -}}
{{ include "drover.name" . }}-hub.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "drover.hub.etcdHost" -}}
{{ include "drover.name" . }}-hub-etcd.{{ .Release.Namespace }}.svc
{{- end -}}

{{/* What the hub's pods share. They have no business with the cluster that they run on. */}}
{{- define "drover.hub.pod" -}}
{{ include "drover.pod" (list . .Values.hub) }}
automountServiceAccountToken: false
{{- end -}}

{{/* Drover's rights on this hub. The label marks them as the server's own, which no policy selects. */}}
{{- define "drover.hub.rbac" -}}
{{- include "drover.rbac" (dict
  "root" .
  "name" "system:drover"
  "labels" (dict "kubernetes.io/bootstrapping" "drover")
  "subject" (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:drover")) -}}
{{- end -}}

{{/* Each of these would judge or amend an object by classes, accounts, limits or policies meant for the edges. */}}
{{- define "drover.hub.disabledAdmissionPlugins" -}}
{{- $plugins := list
  "DefaultIngressClass" "DefaultStorageClass" "DefaultTolerationSeconds" "LimitRanger" "MutatingAdmissionPolicy"
  "MutatingAdmissionWebhook" "PersistentVolumeClaimResize" "PodSecurity" "Priority" "ResourceQuota" "RuntimeClass"
  "ServiceAccount" "ValidatingAdmissionPolicy" "ValidatingAdmissionWebhook" -}}
{{- range .Values.hub.apiServer.keepAdmissionPlugins -}}
  {{- if not (has . $plugins) -}}
    {{- fail (printf "hub.apiServer.keepAdmissionPlugins names %s, which the chart does not disable; choose from %s" . (join ", " $plugins)) -}}
  {{- end -}}
  {{- $plugins = without $plugins . -}}
{{- end -}}
{{- join "," $plugins -}}
{{- end -}}

{{/* Without credentials, only the probes are answered, whatever bindings a chart for the edges leaves on the hub. */}}
{{- define "drover.hub.authentication" -}}
apiVersion: apiserver.config.k8s.io/v1
kind: AuthenticationConfiguration
anonymous:
  enabled: true
  conditions: [{path: /livez}, {path: /readyz}]
{{- with .Values.hub.oidc }}
{{- if .issuerURL }}
jwt:
  - issuer:
      url: {{ quote .issuerURL }}
      audiences: [{{ quote .clientID }}]
      {{- with .caCert }}
      certificateAuthority: {{ quote . }}
      {{- end }}
    claimMappings:
      username: {claim: {{ quote .usernameClaim }}, prefix: {{ quote .prefix }}}
      groups: {claim: {{ quote .groupsClaim }}, prefix: {{ quote .prefix }}}
{{- end }}
{{- end }}
{{- end -}}
