#!/usr/bin/env bash
# Lists the runs that hold the head's artifacts, from another workflow's receipts.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=api.sh
. "$(dirname "$0")/api.sh"

keep_arguments_literal
repo=${CIPLAN_REPO:-.}
# By its id, since ciplan cannot read the names in a reftable.
head=$(git_in "$repo" rev-parse --verify --quiet --end-of-options "${CIPLAN_HEAD:-HEAD}^{commit}") ||
  fail "'${CIPLAN_HEAD:-HEAD}' is no commit in '$repo'; check it out first"
arguments=(--repo="$repo" --head="$head")
add_each --config "${CIPLAN_CONFIG:-}"
add_each --set "${CIPLAN_SET:-}"
add_receipts
"$CIPLAN" artifacts "${arguments[@]}" >"$CIPLAN_DIRECTORY/artifacts.json"
output artifacts-file "$CIPLAN_DIRECTORY/artifacts.json"
