apiVersion: v1
kind: ServiceAccount
metadata:
  name: migrator
  labels: {app.kubernetes.io/instance: {{ .Release.Name }}}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback,pre-delete
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
---
# It stays until the next run replaces it.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  labels: {app.kubernetes.io/instance: {{ .Release.Name }}}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback,pre-delete
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  backoffLimit: 0
  template:
    spec:
      serviceAccountName: migrator
      restartPolicy: Never
      containers: [{name: main, image: "migrate:1"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: smoke
  labels: {app.kubernetes.io/instance: {{ .Release.Name }}}
  annotations:
    helm.sh/hook: post-install,post-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "smoke:1"}]
