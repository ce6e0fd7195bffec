{{/* Short enough for the longest suffix, and for the labels that a StatefulSet derives from its name. */}}
{{- define "drover.name" -}}
{{- $usual := contains "drover" .Release.Name | ternary .Release.Name (printf "%s-drover" .Release.Name) -}}
{{- .Values.fullnameOverride | default $usual | replace "." "-" | trunc 40 | trimAll "-" -}}
{{- end -}}

{{/* For objects outside the release's namespace, where releases of the same name would meet. */}}
{{- define "drover.globalName" -}}
{{ include "drover.name" . }}:{{ .Release.Namespace }}
{{- end -}}

{{/* Takes the root and a component, as do the next two. */}}
{{- define "drover.selector" -}}
app.kubernetes.io/name: drover
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "drover.labels" -}}
{{ include "drover.selector" . }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "drover.spread" -}}
- topologyKey: kubernetes.io/hostname
  maxSkew: 1
  whenUnsatisfiable: ScheduleAnyway
  matchLabelKeys: [pod-template-hash]
  labelSelector:
    matchLabels: {{- include "drover.selector" . | nindent 6 }}
{{- end -}}

{{/* Takes the root, a component, and what follows the chart's name in the object's. */}}
{{- define "drover.metadata" -}}
{{- $root := first . -}}
name: {{ include "drover.name" $root }}{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels: {{- include "drover.labels" (initial .) | nindent 2 }}
{{- end -}}

{{- define "drover.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "drover.name" .) }}
{{- end -}}

{{/* The Secret with Drover's kubeconfig. Empty if the hub is the cluster that it runs on. */}}
{{- define "drover.kubeconfigSecret" -}}
{{- if .Values.hub.enabled }}{{ include "drover.name" . }}-hub-drover{{ else }}{{ .Values.hub.kubeconfigSecret }}{{ end -}}
{{- end -}}

{{/*
What all pods share. Takes the root, and the values that say where the pod may run. Service links are off because
Drover reads any DROVER_ variable as a setting.
*/}}
{{- define "drover.pod" -}}
{{- $fields := pick (first .).Values "imagePullSecrets" "priorityClassName" -}}
enableServiceLinks: false
securityContext: {{- toYaml (first .).Values.podSecurityContext | nindent 2 }}
{{- range $field, $value := pick (last .) "nodeSelector" "tolerations" "affinity" | merge $fields }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* What all containers share. Takes the capabilities to keep. */}}
{{- define "drover.confined" -}}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
    {{- with . }}
    add: {{ toJson . }}
    {{- end }}
{{- end -}}

{{- define "drover.image" -}}
{{- $image := .Values.image -}}
{{- $version := $image.digest | empty | ternary (printf ":%s" ($image.tag | default .Chart.AppVersion)) (printf "@%s" $image.digest) -}}
{{- print $image.repository $version -}}
{{- end -}}

{{/* What the containers of Drover's image share. */}}
{{- define "drover.container" -}}
image: {{ include "drover.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{- toYaml .Values.resources | nindent 2 }}
{{ include "drover.confined" list }}
{{- end -}}

{{/* The arguments of `drover install`, as items of a list on one line. */}}
{{- define "drover.install" -}}
install{{ range .Values.dialects }}, --dialect={{ . }}{{ end }}
{{- end -}}

{{/* Text as an argument. The kubelet would expand $(NAME) in it, and halve $$. */}}
{{- define "drover.literal" -}}
{{ replace "$" "$$" . | toJson }}
{{- end -}}

{{/* The spec of a Service for TLS. Takes the root, its pods' component, its values, and the name of the pods' port. */}}
{{- define "drover.serviceSpec" -}}
{{- $service := index . 2 -}}
type: {{ $service.type }}
{{- with $service.loadBalancerSourceRanges }}
loadBalancerSourceRanges: {{ toJson . }}
{{- end }}
selector: {{- include "drover.selector" (slice . 0 2) | nindent 2 }}
ports:
  - name: https
    port: {{ $service.port }}
    targetPort: {{ last . }}
    {{- with $service.nodePort }}
    nodePort: {{ . }}
    {{- end }}
{{- end -}}
