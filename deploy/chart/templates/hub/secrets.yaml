{{- if and .Values.hub.enabled .Values.hub.createSecrets }}
{{- range $suffix, $secret := include "drover.hub.secrets" . | fromJson }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "drover.metadata" (list $ "hub" (print "-hub-" $suffix)) | nindent 2 }}
  {{- if eq $suffix "keys" }}
  annotations: {{- include "drover.kept" . | nindent 4 }}
  {{- else if $secret.expires }}
  annotations:
    drover.dev/issued-for: {{ quote $secret.issuedFor }}
    drover.dev/expires: {{ quote $secret.expires }}
  {{- end }}
data:
  {{- range $file, $text := $secret.files }}
  {{ $file }}: {{ b64enc $text | quote }}
  {{- end }}
{{- end }}
{{- end }}
