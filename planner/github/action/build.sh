#!/usr/bin/env bash
# Builds the action's own source into $CIPLAN, unless the cache has supplied a ciplan that runs.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

if "$CIPLAN" --version 2>/dev/null; then exit 0; fi

build=$RUNNER_TEMP/ciplan-build
make -C "$GITHUB_ACTION_PATH" build BUILD="$build" ||
  fail "ciplan could not be built; on a runner that is not Debian or Ubuntu, install it and set the input 'ciplan'"

# A later job gets this from the cache, on a fresh machine. So the shared libraries go with it, apart from
# the C library, which must match the system's loader.
home=$(dirname "$CIPLAN")
rm -rf "$home"
mkdir -p "$home/lib"
cp "$build/ciplan" "$home/lib/ciplan"
while read -r name arrow path _; do
  case $name in libc.so* | libm.so* | libdl.so* | libpthread.so* | librt.so* | libresolv.so*) continue ;; esac
  if [ "$arrow" = "=>" ]; then cp -L "$path" "$home/lib/${name##*/}"; fi
done < <(ldd "$build/ciplan" 2>/dev/null || true)
cat >"$CIPLAN" <<'LAUNCHER'
#!/bin/sh
lib=$(dirname "$0")/lib
LD_LIBRARY_PATH=$lib exec "$lib/ciplan" "$@"
LAUNCHER
chmod +x "$CIPLAN"
"$CIPLAN" --version
output built true
