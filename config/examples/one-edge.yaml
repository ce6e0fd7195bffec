# A nightly job that must run in one place only. Drover chooses one Ready edge and keeps to it.
# Drain that edge, and the job moves to another.
apiVersion: v1
kind: Namespace
metadata:
  name: reports
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
  namespace: reports
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: busybox:1.37
              command: [date]
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: reports
spec:
  clusters:
    selector: {}
    count: 1
  objects:
    - namespaces: [reports]
