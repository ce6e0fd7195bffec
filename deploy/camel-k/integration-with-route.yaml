# integration.yaml with a route of your own. Apply it in place of that file.
# The route is in a ConfigMap, and not in spec.flows, since the operator acts on what it finds there: it may turn a
# timer into a CronJob, and it looks for kamelets on the cluster.
apiVersion: v1
kind: ConfigMap
metadata:
  name: drover-routes
  namespace: drover-system
  # With hotReload, this has an edit restart the pods.
  labels: {camel.apache.org/integration: drover}
data:
  # Adds the key `edge`, with the edge's name, to the data of each ConfigMap.
  name-the-edge.yaml: |
    - route:
        id: name-the-edge
        from:
          uri: direct:drover-transform
          steps:
            - filter:
                simple: "${header.DroverKind} == 'ConfigMap' && ${body[data]} != null"
                steps:
                  - script:
                      simple: "${body[data].put('edge', ${header.DroverEdge})}"
---
apiVersion: camel.apache.org/v1
kind: Integration
metadata: {name: drover, namespace: drover-system}
spec:
  serviceAccountName: drover-camel-k
  # One leads and the other stands by.
  replicas: 2
  traits:
    container:
      image: drover:0.1.0-SNAPSHOT
      # Only then does the pod declare the port, which the PodMonitor finds by its name.
      expose: true
      port: 8080
      portName: http
      requestCPU: 250m
      requestMemory: 1Gi
      # Camel K sets limits in any case, by default 500m and 512Mi.
      limitCPU: "2"
      limitMemory: 1Gi
      runAsNonRoot: true
    deployment:
      strategy: Recreate
    pdb:
      enabled: true
    health:
      enabled: true
      readinessProbe: /readyz
      readinessTimeout: 5
      livenessProbeEnabled: true
      livenessProbe: /healthz
      livenessTimeout: 5
      livenessFailureThreshold: 6
    environment:
      # The container trait takes no arguments, so every setting is a variable.
      vars:
        - DROVER_HTTP_HOST=0.0.0.0
        - DROVER_HTTP_PORT=8080
        - DROVER_ROUTES=/etc/drover/routes
    mount:
      resources:
        - configmap:drover-routes@/etc/drover/routes
      hotReload: true
