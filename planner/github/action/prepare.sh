#!/usr/bin/env bash
# Finds ciplan, and names the action's directory and its cache keys.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

digest() { sha256sum | cut -c 1-24; }

# Of all that goes into the binary, and of the system whose C library it uses.
source_digest() {
  cd "$GITHUB_ACTION_PATH"
  {
    find CMakeLists.txt Makefile config examples/monorepo planner schemas -type f -print0 |
      LC_ALL=C sort -z | xargs -0 sha256sum
    uname -m
    grep -sE '^(ID|VERSION_ID)=' /etc/os-release || true
  } | digest
}

# Two workflows may do different things for one task, so they share no receipts.
receipts_prefix() {
  local workflow=${GITHUB_WORKFLOW_REF:-${GITHUB_WORKFLOW:-}}
  printf 'ciplan-receipts-%s-%s-' "$CIPLAN_NAME" "$(printf '%s\n' "${workflow%%@refs/*}" "$1" | digest)"
}

[ "$(uname -s)" = Linux ] || fail "the action needs a Linux runner; the jobs that it plans can run anywhere"
[[ $CIPLAN_NAME =~ ^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$ ]] ||
  fail "the input 'name' must be up to 100 letters, digits, '_', '.' and '-', not '$CIPLAN_NAME'"

directory=$RUNNER_TEMP/ciplan/$CIPLAN_NAME
rm -rf "$directory"
mkdir -p "$directory"
output directory "$directory"

if ciplan=$(command -v -- "${CIPLAN_GIVEN:-ciplan}") && [ -f "$ciplan" ] && [ -x "$ciplan" ]; then
  output ciplan "$(realpath -s -- "$ciplan")"
elif [ -n "${CIPLAN_GIVEN:-}" ]; then
  fail "the input 'ciplan' names no program: '$CIPLAN_GIVEN'"
else
  key=ciplan-binary-$(source_digest)
  output binary-key "$key"
  output binary-directory "$RUNNER_TEMP/$key"
  output ciplan "$RUNNER_TEMP/$key/ciplan"
fi

is_on receipts "$CIPLAN_RECEIPTS" || exit 0
own=$(receipts_prefix "$GITHUB_REF")
output own-prefix "$own"
target=refs/heads/${CIPLAN_TARGET#refs/heads/}
if [ -n "$CIPLAN_TARGET" ] && [ "$target" != "$GITHUB_REF" ]; then output target-prefix "$(receipts_prefix "$target")"; fi

# Other events save into the default branch's scope, while their jobs may run a stranger's code.
case $GITHUB_EVENT_NAME in
  push | pull_request | merge_group | schedule | workflow_dispatch | release)
    output save-key "$own$GITHUB_RUN_ID-${GITHUB_RUN_ATTEMPT:-1}"
    ;;
esac
