apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      containers: [{name: main, image: {{ quote .Values.image }}}]
---
apiVersion: shop.example.com/v1
kind: Rack
metadata: {name: front}
spec: {image: {{ quote .Values.image }}}
{{- with .Values.banner }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {banner: {{ quote . }}}
{{- end }}
