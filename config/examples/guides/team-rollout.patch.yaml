# Makes a team's changes wait at the canary edges for an approval. See docs/guides/teams.md.
spec:
  rollout:
    waves:
      - matchLabels: {ring: canary}
    approve: [2]
