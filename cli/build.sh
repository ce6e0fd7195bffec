# shellcheck shell=bash
# Sourced by the launcher in a checkout: builds the jar if it is missing or older than its sources.
set -euo pipefail
: "${root:?}" "${jar:?}"
lock=$root/cli/target/build.lock
modules=(config kamelets routes processors sandbox cli)

# Folders count as well as files, since a folder's time is the only trace of a deleted file.
is_current() {
  [[ -f $jar ]] && [[ -z $(cd "$root" && find pom.xml .mvn "${modules[@]}" \
    \( -path '*/target' -o -path '*/src/test' -o -name '.jqwik*' \) -prune -o \
    -newer "$jar" ! -path processors -print -quit) ]]
}

# The lock is a link to its holder's process id: it is made in one step, and a dead holder's can be told.
take_lock() {
  local holder told=
  until ln -s $$ "$lock" 2>/dev/null; do
    holder=$(readlink "$lock") || true
    if [[ -n $holder ]] && ! kill -0 "$holder" 2>/dev/null; then
      [[ $(readlink "$lock") != "$holder" ]] || rm -f "$lock"
    elif [[ -z $told ]]; then
      echo "drover: waiting for another build, which holds $lock" >&2
      told=yes
    fi
    sleep 0.3
  done
}

build() (
  command -v mvn >/dev/null || fail "Maven is needed to build Drover, and mvn was not found; install Maven 3.8 or newer"
  cd "$root"
  { mkdir -p "${modules[@]/%//target}" 2>/dev/null && [[ -w cli/target ]]; } ||
    fail "the jar must be built, but $root cannot be written; use a checkout of your own"
  take_lock
  trap 'rm -f "$lock"' EXIT
  is_current && exit
  echo "drover: building $jar; the first build also fetches its libraries" >&2
  touch cli/target/build.start
  # Maven leaves a deleted route or CRD among the files that it has copied.
  rm -rf {config,kamelets,routes}/target/classes
  mvn -B -q -Dstyle.color=never -Dmaven.test.skip=true -pl cli -am package >&2 </dev/null ||
    fail "the build failed; Maven's output is above"
  # A source that was edited during the build must count as newer.
  touch -r cli/target/build.start "$jar"
)

is_current || build || exit
