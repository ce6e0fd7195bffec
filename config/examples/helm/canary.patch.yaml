# For the Propagation of a release: each upgrade reaches the canary edges first. See docs/guides/helm.md.
spec:
  rollout:
    waves:
      - matchLabels: {ring: canary}
