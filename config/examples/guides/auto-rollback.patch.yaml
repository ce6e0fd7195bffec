# For a Propagation: a change that is not ready in time is undone. See docs/guides/rollback.md.
spec:
  rollout:
    deadline: 10m
    maxFailures: 2%
    onFailure: Rollback
