# The team's part: an application, and the policy that sends it to every granted edge. See docs/guides/teams.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: checkout
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: main
          image: nginx:1.28-alpine
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: checkout
spec:
  selector: {app: web}
  ports:
    - port: 80
---
apiVersion: drover.dev/v1alpha1
kind: TeamPropagation
metadata:
  name: app
  namespace: checkout
spec:
  except:
    - kinds: [ServiceAccount]
      names: [deployer]
