#!/usr/bin/env bash
# Runs the gate on the files in the action's directory, and says whether there are receipts to save.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

receipts=$CIPLAN_DIRECTORY/receipts.json
arguments=(--plan="$CIPLAN_DIRECTORY/plan.json" --needs="$CIPLAN_DIRECTORY/needs.json")
add_each --require-output "${CIPLAN_REQUIRED_OUTPUTS:-}"
if is_on allow-reduced "${CIPLAN_ALLOW_REDUCED:-}"; then arguments+=(--allow-reduced); fi
if [ -n "${CIPLAN_SAVE_KEY:-}" ]; then arguments+=(--receipts="$receipts" --run-id="$GITHUB_RUN_ID"); fi

status=0
"$CIPLAN" gate "${arguments[@]}" || status=$?
# Also after a failure: what passed need not run again, and what failed must.
if [ -n "${CIPLAN_SAVE_KEY:-}" ] && [ -e "$receipts" ]; then output save true; fi
exit "$status"
