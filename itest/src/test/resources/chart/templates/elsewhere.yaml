apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Namespace }}, namespace: kube-public}
data: {image: {{ .Values.image | quote }}}
