{{- if and .Values.hub.enabled .Values.rbac.create }}
# Drover's pods apply this to the hub before Drover starts.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "drover.metadata" (list . "hub" "-hub-rights") | nindent 2 }}
data:
  rbac.yaml: |
    {{- include "drover.hub.rbac" . | nindent 4 }}
{{- end }}
