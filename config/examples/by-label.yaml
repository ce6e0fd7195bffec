# A standing policy: teams opt in by labelling, and need no right to write Propagations.
#   kubectl label configmap NAME example.com/ship=everywhere
#   kubectl label namespace NAME example.com/ship=everywhere
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: by-label
spec:
  clusters:
    selector:
      matchExpressions:
        - {key: stage, operator: NotIn, values: [lab]}
  objects:
    # Every test of a rule must pass: a ConfigMap or Secret, with this label.
    - apiGroup: ""
      kinds: [ConfigMap, Secret]
      selector:
        matchLabels: {example.com/ship: everywhere}
    # One rule is enough: also all that is in a namespace with this label.
    - namespaceSelector:
        matchLabels: {example.com/ship: everywhere}
