# Sends the release ingress-nginx to every edge. Apply it before you install; docs/guides/helm.md has the command.
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: ingress-nginx
spec:
  clusters:
    selector: {}
  objects:
    - helmRelease: ingress-nginx/ingress-nginx
