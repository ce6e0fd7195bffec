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
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: NodePort
  clusterIP: ""
  ports: [{name: left, port: 80, nodePort: null}, {name: chosen, port: 81, nodePort: 30081}]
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
