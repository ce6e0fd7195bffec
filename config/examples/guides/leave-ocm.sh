#!/usr/bin/env bash
# Stops Open Cluster Management's agents on one edge, and frees what they have applied.
# See docs/guides/from-kubestellar.md.
#
#   leave-ocm.sh [flags of kubectl that name the edge]
set -euo pipefail
edge=(kubectl "$@")

# The operator comes first, or it would start the agents again.
for namespace in open-cluster-management open-cluster-management-agent open-cluster-management-agent-addon; do
  deployments=$("${edge[@]}" --namespace "$namespace" get deployments --output name)
  for deployment in $deployments; do
    "${edge[@]}" --namespace "$namespace" scale "$deployment" --replicas 0
  done
  "${edge[@]}" --namespace "$namespace" wait pods --for delete --timeout 5m \
    --field-selector 'status.phase!=Failed,status.phase!=Succeeded'
done

# Each applied object is owned by an AppliedManifestWork, and would be deleted with it. The finalizer "orphan" takes the
# place of the agent's, and has the garbage collector free the objects first, also if this is broken off and run again.
works=$("${edge[@]}" get appliedmanifestworks --output name)
for work in $works; do
  "${edge[@]}" patch "$work" --type merge --patch '{"metadata": {"finalizers": ["orphan"]}}'
  "${edge[@]}" delete "$work" --cascade=orphan --ignore-not-found
done
