# Keeps the agents of pull edges at the version that the hub has, canaries first. See docs/guides/agent-upgrades.md.
# Label only edges that run the agent from its manifest: on any other, this Deployment could never start.
apiVersion: v1
kind: Namespace
metadata:
  name: drover-agent
---
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: agents
spec:
  clusters:
    selector:
      matchLabels: {agent: managed}
    tolerateUnreachable: 10%
  objects:
    - kinds: [Deployment]
      namespaces: [drover-agent]
      names: [drover-agent]
  onConflict: Adopt
  onRemoval: Orphan
  rollout:
    waves:
      - matchLabels: {ring: canary}
    maxInFlight: 50
    soak: 10m
