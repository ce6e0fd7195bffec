#!/usr/bin/env bash
# Fails if applying a folder of manifests would delete a copy on an edge, or leave one that cannot be delivered.
# Usage: check-pull-request.sh FOLDER, with KUBECONFIG set to the hub's. ALLOW_DELETES=1 lets deletions pass.
set -euo pipefail

fail_on=delete,problem
if [[ ${ALLOW_DELETES:-} == 1 ]]; then
  fail_on=problem
fi
drover plan --recursive --filename "$1" --summary --fail-on "$fail_on"
