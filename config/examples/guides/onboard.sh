#!/usr/bin/env bash
# Joins every edge of a list by pull, and writes a manifest for each. See docs/guides/onboarding.md.
#
#   onboard.sh LIST FOLDER --gateway [further flags of `drover join`]
#
# A line of LIST is a name and then any labels, as in: shop-0017 region=eu ring=canary
set -euo pipefail
list=${1:?give the list of edges} folder=${2:?give a folder for the manifests}
shift 2
lines=$(tr '\r' '\n' <"$list")
(umask 077 && mkdir -p "$folder")

tried=0 failed=0
while read -r -a words; do
  name=${words[0]:-}
  [[ -z $name || $name == \#* ]] && continue
  tried=$((tried + 1))
  join=(drover join --pull --agent-manifest "$folder/$name.yaml")
  for label in "${words[@]:1}"; do
    join+=(--label "$label")
  done
  "${join[@]}" "$@" -- "$name" </dev/null || {
    echo "$name has not joined" >&2
    failed=$((failed + 1))
  }
done <<<"${lines#$'\xef\xbb\xbf'}" # Without a byte order mark
echo "$((tried - failed)) of the $tried edges have joined"
((tried > 0 && failed == 0))
