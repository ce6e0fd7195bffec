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
  "${edge[@]}" --namespace "$namespace" wait pods --all --for delete --timeout 5m
done

# Each applied object is owned by an AppliedManifestWork, and would be deleted with it.
works=$("${edge[@]}" get appliedmanifestworks --output name)
for work in $works; do
  "${edge[@]}" patch "$work" --type merge --patch '{"metadata": {"finalizers": null}}'
  "${edge[@]}" delete "$work" --cascade=orphan
done
