{{- with .Values.routes }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "drover.metadata" (list $ "drover" "-routes") | nindent 2 }}
data:
  {{- range $file, $text := . }}
  {{ quote $file }}: {{ toJson $text }}
  {{- end }}
{{- end }}
