# Sends the release cert-manager to every edge. Apply it before you install; docs/guides/helm.md has the command.
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: cert-manager
spec:
  clusters:
    selector: {}
  # Kubernetes 1.29 does not know the selectableFields of its CRDs.
  unknownFields: Warn
  objects:
    # With crds.enabled=true the CRDs are part of the release, as are its Roles in kube-system.
    - helmRelease: cert-manager/cert-manager
