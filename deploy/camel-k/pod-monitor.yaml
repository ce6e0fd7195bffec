# For the Prometheus Operator. Camel K's own prometheus trait asks for /q/metrics, which Drover does not serve.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: drover, namespace: drover-system}
spec:
  selector:
    matchLabels: {camel.apache.org/integration: drover}
  podMetricsEndpoints:
    - {port: http, path: /metrics, interval: 30s}
