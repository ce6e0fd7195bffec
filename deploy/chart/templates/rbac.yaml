{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "drover.serviceAccount" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "drover.labels" (list . "drover") | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if and .Values.rbac.create (not (include "drover.kubeconfigSecret" .)) }}
{{ include "drover.rbac" (dict
  "root" .
  "name" (include "drover.globalName" .)
  "labels" (include "drover.labels" (list . "drover") | fromYaml)
  "subject" (dict "kind" "ServiceAccount" "name" (include "drover.serviceAccount" .) "namespace" .Release.Namespace)) }}
{{- end }}
