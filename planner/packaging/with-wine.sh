#!/usr/bin/env bash
# Runs a command with Wine ready for it: a Windows of its own in PREFIX, no network, and a server that stays up, which
# saves seconds on each start.
set -euo pipefail

if [ -z "${CIPLAN_WINE_IS_READY:-}" ]; then
  as_root=()
  if [ "$(id -u)" -ne 0 ]; then as_root=(--map-root-user); fi
  # A heap at a random address now and then takes one that Debian's Wine needs, and the program does not start.
  CIPLAN_WINE_IS_READY=1 exec unshare --net "${as_root[@]}" setarch --addr-no-randomize "$0" "$@"
fi

WINEPREFIX=$(realpath -m "${1:?usage: with-wine.sh PREFIX COMMAND...}")
shift
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
mkdir -p "$WINEPREFIX"
trap 'wineserver --kill' EXIT
wineserver --persistent
wine wineboot </dev/null >/dev/null 2>&1
"$@"
