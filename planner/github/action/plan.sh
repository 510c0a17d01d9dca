#!/usr/bin/env bash
# Plans, and fetches what the plan lacks, until it lacks nothing or no more can be had.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=api.sh
. "$(dirname "$0")/api.sh"
# shellcheck source=fetch.sh
. "$(dirname "$0")/fetch.sh"

keep_arguments_literal
CIPLAN_REPO=${CIPLAN_REPO:-.}
lacking=$CIPLAN_DIRECTORY/lacking
tags=$CIPLAN_DIRECTORY/tags
pull_request=$CIPLAN_DIRECTORY/pull-request.json
refs=$CIPLAN_DIRECTORY/refs
complaint=$CIPLAN_DIRECTORY/fetch.log

arguments=(--github --repo="$CIPLAN_REPO" --plan-file="$CIPLAN_DIRECTORY/plan.json")
add_each --config "${CIPLAN_CONFIG:-}"
add_each --base "${CIPLAN_BASE:-}"
add_each --since "${CIPLAN_SINCE:-}"
add_each --tag "${CIPLAN_TAG:-}"
add_each --map-from "${CIPLAN_MAP_FROM:-}"
add_each --head "${CIPLAN_HEAD:-}"
add_each --baseline-run "${CIPLAN_BASELINE_RUN:-}"
add_each --event "${CIPLAN_EVENT:-}"
add_each --set "${CIPLAN_SET:-}"
add_each --force "${CIPLAN_FORCE:-}"
add_each --skip "${CIPLAN_SKIP:-}"
if is_on all-tags "${CIPLAN_ALL_TAGS:-}"; then arguments+=(--all-tags); fi
if is_on strict "${CIPLAN_STRICT:-}"; then arguments+=(--strict); fi
if is_on receipts "${CIPLAN_RECEIPTS:-}"; then
  arguments+=(--fingerprints)
  add_receipts
fi

plan() {
  if [ -e "$tags" ]; then set -- --tags-from="$tags" "$@"; fi
  if [ -e "$pull_request" ]; then set -- --pull-request-from="$pull_request" "$@"; fi
  # ciplan cannot read a reftable, and each fetch may add to it.
  if [ "$(quiet_git config extensions.refStorage 2>/dev/null)" = reftable ] && quiet_git show-ref --head >"$refs"; then
    set -- --refs-from="$refs" "$@"
  fi
  "$CIPLAN" plan "${arguments[@]}" "$@" >/dev/null
}

asked_before=
for _ in {1..24}; do
  rm -f "$lacking"
  status=0
  plan --lacking="$lacking" || status=$?
  [ -s "$lacking" ] || exit "$status"
  asked=$(<"$lacking")
  # Only history is worth asking for twice, since each answer goes deeper.
  if [ "$asked" = "$asked_before" ] && ! grep -q '^history ' "$lacking"; then break; fi
  asked_before=$asked
  if ! fetch_lacking "$lacking" "$tags" "$pull_request" </dev/null 4>&2 2>"$complaint"; then
    annotate warning "a fetch failed, so the plan makes do without it: $(head -c 1000 "$complaint") \
(if the checkout keeps no credentials, give the input 'token')"
    break
  fi
done
plan
