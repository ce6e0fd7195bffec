{{- if .Values.gateway.enabled }}
# This Service also leads to the standbys. They answer 503 at once, and the agent dials again.
apiVersion: v1
kind: Service
metadata: {{- include "drover.metadata" (list . "gateway" "-gateway") | nindent 2 }}
  {{- with .Values.gateway.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec: {{- include "drover.serviceSpec" (list . "drover" .Values.gateway.service "gateway") | nindent 2 }}
{{- if not .Values.gateway.tls.existingSecret }}
{{- $secrets := include "drover.gateway.secrets" . | fromJson }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "drover.metadata" (list . "gateway" "-gateway-ca") | nindent 2 }}
  annotations: {{- include "drover.kept" . | nindent 4 }}
data:
  {{- range $file, $text := $secrets.ca }}
  {{ $file }}: {{ b64enc $text | quote }}
  {{- end }}
---
# Drover reads these files again when they change, so a new certificate restarts no pod.
apiVersion: v1
kind: Secret
metadata: {{- include "drover.metadata" (list . "gateway" "-gateway-server") | nindent 2 }}
  annotations:
    drover.dev/issued-for: {{ quote $secrets.server.issuedFor }}
    drover.dev/expires: {{ quote $secrets.server.expires }}
type: kubernetes.io/tls
data:
  {{- range $file, $text := $secrets.server.files }}
  {{ $file }}: {{ b64enc $text | quote }}
  {{- end }}
{{- end }}
{{- end }}
