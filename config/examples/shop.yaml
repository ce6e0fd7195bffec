# A small application, and the policy that sends it to every edge in the region "eu".
# `./drover demo` applies this file. Only the last object is Drover's; the rest is plain Kubernetes.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pages
  namespace: shop
data:
  index.html: |
    <h1>The shop is open</h1>
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: nginx
          image: nginx:1.28-alpine
          ports:
            - {name: http, containerPort: 80}
          volumeMounts:
            - {name: pages, mountPath: /usr/share/nginx/html, readOnly: true}
      volumes:
        - name: pages
          configMap: {name: pages}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: shop
spec:
  clusters:
    selector:
      matchLabels: {region: eu}
  objects:
    - namespaces: [shop]
