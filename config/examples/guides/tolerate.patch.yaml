# For a Propagation: a tenth of each wave may be unreachable. See docs/guides/stuck-rollout.md.
spec:
  clusters:
    tolerateUnreachable: 10%
