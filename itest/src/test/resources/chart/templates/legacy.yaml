{{- if .Values.legacy }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Namespace }}-legacy
  namespace: kube-public
  annotations: {helm.sh/resource-policy: keep}
{{- end }}
