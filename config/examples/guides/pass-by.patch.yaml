# For an EdgeCluster: rollouts pass this edge by. See docs/guides/stuck-rollout.md.
spec:
  suspend: true
