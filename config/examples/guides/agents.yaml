# Keeps the agents of pull edges at the version that the hub has, canaries first. See docs/guides/agent-upgrades.md.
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
    # Only edges that run an agent from the manifest: on any other, this Deployment could never start.
    selector:
      matchLabels: {agent: managed}
    tolerateUnreachable: 10%
  objects:
    - kinds: [Deployment]
      namespaces: [drover-agent]
      names: [drover-agent]
  # Each edge has the Deployment already, from kubectl.
  onConflict: Adopt
  onRemoval: Orphan
  rollout:
    waves:
      - matchLabels: {ring: canary}
    maxInFlight: 50
    soak: 10m
