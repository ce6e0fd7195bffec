{{- $labels := include "drover.labels" (list . "drover") | fromYaml }}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "drover.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (dict) .labels $labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "drover.selector" (list $ "drover") | nindent 6 }}
  endpoints:
    - {port: http, path: /metrics, interval: {{ .interval }}}
{{- end }}
{{- end }}
{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "drover.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (dict) .labels $labels | toYaml | nindent 4 }}
spec: {{- $.Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "drover.name" $ }}-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- merge (dict) .labels $labels | toYaml | nindent 4 }}
data:
  drover.json: {{ $.Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
{{- end }}
