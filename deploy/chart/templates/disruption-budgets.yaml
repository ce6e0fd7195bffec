{{- if .Values.disruptionBudget.enabled }}
{{- $suffixes := dict "drover" "" }}
{{- if .Values.hub.enabled }}
{{- $_ := set $suffixes "hub-apiserver" "-hub" }}
{{- end }}
{{- range $component, $suffix := $suffixes }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "drover.metadata" (list $ $component $suffix) | nindent 2 }}
spec:
  maxUnavailable: 1
  # No pod is ready while the hub's storage is away, and that must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "drover.selector" (list $ $component) | nindent 6 }}
{{- end }}
{{- end }}
