# Drover as a self-managed build: the operator builds nothing, and starts the image as it is. Apply rbac.yaml first.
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
