#!/usr/bin/env bash
# Runs the gate on the files in the action's directory, and says whether there are receipts to save.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=api.sh
. "$(dirname "$0")/api.sh"

receipts=$CIPLAN_DIRECTORY/receipts.json
arguments=(--plan="$CIPLAN_DIRECTORY/plan.json" --needs="$CIPLAN_DIRECTORY/needs.json")
add_each --require-output "${CIPLAN_REQUIRED_OUTPUTS:-}"
if is_on allow-reduced "${CIPLAN_ALLOW_REDUCED:-}"; then arguments+=(--allow-reduced); fi
if [ -n "${CIPLAN_SAVE_KEY:-}" ]; then
  arguments+=(--receipts="$receipts" --run-id="$GITHUB_RUN_ID")
  if fetch_jobs "$CIPLAN_DIRECTORY/jobs.json"; then arguments+=(--jobs="$CIPLAN_DIRECTORY/jobs.json"); fi
fi

# The gate itself fails without a plan, but knows nothing of artifacts.
if [ ! -e "$CIPLAN_DIRECTORY/plan.json" ] && [ "${GITHUB_RUN_ATTEMPT:-1}" != 1 ]; then
  annotate error "the plan's artifact may have expired; choose 'Re-run all jobs', or raise the input 'retention-days'"
fi

receipts_sum() { if [ -e "$receipts" ]; then sha256 <"$receipts"; fi; }

restored=$(receipts_sum)
status=0
"$CIPLAN" gate "${arguments[@]}" || status=$?
# Also after a failure: what passed need not run again, and what failed must. An unchanged copy could hide
# what another run has saved meanwhile.
if [ -n "${CIPLAN_SAVE_KEY:-}" ] && [ "$(receipts_sum)" != "$restored" ]; then output save true; fi
exit "$status"
