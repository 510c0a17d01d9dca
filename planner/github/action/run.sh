#!/usr/bin/env bash
# Runs one job of the plan.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

arguments=(--job="$CIPLAN_DIRECTORY/job.json" --repo="${CIPLAN_REPO:-.}")
add_each --config "${CIPLAN_CONFIG:-}"
if is_on trace "${CIPLAN_TRACE:-}"; then
  arguments+=(--trace --long)
  # On other systems, ciplan itself says that it cannot trace.
  if [ "$RUNNER_OS" = Linux ] && ! command -v strace >/dev/null; then "$GITHUB_ACTION_PATH/.ci/install" trace; fi
fi
exec "$CIPLAN" run "${arguments[@]}"
