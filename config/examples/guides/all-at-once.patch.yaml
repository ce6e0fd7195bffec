# For a Propagation: every edge gets what the hub holds, at once. See docs/guides/rollback.md.
spec:
  suspend: false
  rollout: null
