# For a Propagation: no further edge gets the change. See docs/guides/rollback.md.
spec:
  suspend: true
