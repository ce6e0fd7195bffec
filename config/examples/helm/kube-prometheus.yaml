# Sends the manifests of kube-prometheus to every edge. See docs/guides/helm.md.
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: kube-prometheus
spec:
  clusters:
    selector: {}
  objects:
    - namespaces: [monitoring]
    - selector: &partOf
        matchLabels: {app.kubernetes.io/part-of: kube-prometheus}
    # Only a rule that names kube-system selects in it.
    - namespaces: [kube-system]
      selector: *partOf
    # The CRDs have no label.
    - kinds: [CustomResourceDefinition]
      names:
        - alertmanagerconfigs.monitoring.coreos.com
        - alertmanagers.monitoring.coreos.com
        - podmonitors.monitoring.coreos.com
        - probes.monitoring.coreos.com
        - prometheusagents.monitoring.coreos.com
        - prometheuses.monitoring.coreos.com
        - prometheusrules.monitoring.coreos.com
        - scrapeconfigs.monitoring.coreos.com
        - servicemonitors.monitoring.coreos.com
        - thanosrulers.monitoring.coreos.com
