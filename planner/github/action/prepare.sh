#!/usr/bin/env bash
# Finds or downloads ciplan, and names the action's directory and its cache keys.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=download.sh
. "$(dirname "$0")/download.sh"

digest() { sha256 | cut -c 1-24; }

# A build uses the system's C library.
system() {
  uname -m
  grep -sE '^(ID|VERSION_ID)=' /etc/os-release || true
}

# Two workflows may do different things for one task, so they share no receipts.
receipts_prefix() {
  printf 'ciplan-receipts-%s-%s-' "$CIPLAN_NAME" "$(printf '%s\n' "$workflow" "$1" | digest)"
}

[[ $CIPLAN_NAME =~ ^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$ ]] ||
  fail "the input 'name' must be up to 100 letters, digits, '_', '.' and '-', not '$CIPLAN_NAME'"

action=$(native_path "$GITHUB_ACTION_PATH")
temp=$(native_path "$RUNNER_TEMP")
directory=$temp/ciplan/$CIPLAN_NAME
rm -rf "$directory"
mkdir -p "$directory"
output directory "$directory"

version=$(sed -nE 's/^project\(ciplan VERSION ([0-9.]+).*/\1/p' "$action/CMakeLists.txt")
wanted=${CIPLAN_GIVEN:-ciplan}
if is_windows; then wanted=${wanted//\\//}; fi
if ciplan=$(command -v -- "$wanted") && [ -f "$ciplan" ] && [ -x "$ciplan" ]; then
  ciplan=$(native_path "$ciplan")
  found=$("$ciplan" --version 2>&1 | head -c 200 | tr -d '\r') || true
  printf 'Using the installed %s\n' "$(as_text "$ciplan")"
  [ "$found" = "ciplan $version" ] ||
    annotate warning "the action is version $version, but uses $ciplan, whose version is '$found'; make them the same"
elif [ -n "${CIPLAN_GIVEN:-}" ]; then
  fail "the input 'ciplan' names no program: '$CIPLAN_GIVEN'"
else
  source_digest=$("$action/planner/github/action/source-digest.sh")
  if download_release "$version" "$source_digest" "$temp/ciplan-$source_digest"; then
    ciplan=$temp/ciplan-$source_digest/$released_binary
    echo "Using the released ciplan $version"
  else
    key=ciplan-binary-$({ echo "$source_digest" && system; } | digest)
    ciplan=$temp/$key/ciplan
    output binary-key "$key"
    output binary-directory "$temp/$key"
  fi
fi
output ciplan "$ciplan"

workflow_file='^[A-Za-z0-9_.-]+\.ya?ml$'
if [ -n "${CIPLAN_ARTIFACTS_OF:-}" ]; then
  [[ $CIPLAN_ARTIFACTS_OF =~ $workflow_file ]] ||
    fail "the input 'artifacts-of' must be the name of a workflow's file, such as ci.yml, not '$CIPLAN_ARTIFACTS_OF'"
  is_on receipts "$CIPLAN_RECEIPTS" || fail "the input 'artifacts-of' needs receipts; remove 'receipts: false'"
fi
is_on receipts "$CIPLAN_RECEIPTS" || exit 0
workflow=${GITHUB_WORKFLOW_REF:-${GITHUB_WORKFLOW:-}}
workflow=${workflow%%@refs/*}
if [ -n "${CIPLAN_ARTIFACTS_OF:-}" ]; then workflow=${workflow%/*}/$CIPLAN_ARTIFACTS_OF; fi
if [[ ${workflow##*/} =~ $workflow_file ]]; then output workflow "${workflow##*/}"; fi
own=$(receipts_prefix "$GITHUB_REF")
output own-prefix "$own"
target=refs/heads/${CIPLAN_TARGET#refs/heads/}
if [ -n "$CIPLAN_TARGET" ] && [ "$target" != "$GITHUB_REF" ]; then
  output target "${target#refs/heads/}"
  output target-prefix "$(receipts_prefix "$target")"
fi

if [ -n "${CIPLAN_ARTIFACTS_OF:-}" ]; then exit 0; fi

# Other events save into the default branch's scope, while their jobs may run a stranger's code.
case $GITHUB_EVENT_NAME in
  push | pull_request | merge_group | schedule | workflow_dispatch | release)
    output save-key "$own$GITHUB_RUN_ID-${GITHUB_RUN_ATTEMPT:-1}"
    ;;
esac
