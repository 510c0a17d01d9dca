#!/usr/bin/env bash
# `make dist`: builds one target with its libraries, tests it, and writes its packages to dist/.
set -euo pipefail
cd "$(dirname "$0")/../.."

usage="usage: dist.sh BUILD JOBS [TARGET]"
builds=${1:?$usage} jobs=${2:?$usage}
own_system=$(uname -sm | sed 's/^Linux /linux-/; s/^Darwin /macos-/; s/arm64$/aarch64/')
target=${3:-$own_system}
case $target in
  linux-x86_64 | linux-aarch64 | windows-x86_64 | macos-aarch64) ;;
  *)
    echo "There is no target '$target'. Choose linux-x86_64, linux-aarch64, windows-x86_64 or macos-aarch64." >&2
    exit 2
    ;;
esac
case $builds in /*) ;; *) builds=$PWD/$builds ;; esac
build=$builds-dist/$target

configure() {
  # zig has a cache of its own.
  # shellcheck disable=SC2086 # CMAKE_FLAGS is a list of words.
  env -u CMAKE_CXX_COMPILER_LAUNCHER cmake -S . -B "$build" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON \
    -DCIPLAN_TARGET="$target" -DCIPLAN_SOURCES="$builds-sources" ${CMAKE_FLAGS:-} "$@" >/dev/null
}

configure_with_zig() {
  configure --no-warn-unused-cli --toolchain planner/packaging/cross.cmake -DCIPLAN_ZIG_PREFIX="$builds-zig" "$@"
}

compile_and_test() {
  cmake --build "$build" --parallel "$jobs"
  ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error
}

write_packages() {
  rm -rf "$build/packages"
  cpack --config "$build/CPackConfig.cmake" -B "$build/packages"
  python3 planner/packaging/pack.py "$target" "$build"/packages/ciplan-*.tar.gz "$build/packages"
  mkdir -p dist
  cp "$build"/packages/ciplan[-_]* dist/
}

if [ "$own_system" = macos-aarch64 ]; then
  [ "$target" = "$own_system" ] || { echo "A Mac builds only its own target. Build $target on Debian 12." >&2 && exit 2; }
  configure -DCMAKE_OSX_DEPLOYMENT_TARGET=13.3
  compile_and_test
  write_packages
  exit
fi

.ci/install build test dist
.ci/install-programs "$builds-zig" zig=0.15.2
planner/packaging/fetch-sources.sh "$builds-sources"
if [ "$target" = macos-aarch64 ]; then
  configure_with_zig -DCMAKE_BUILD_TYPE=None -DCIPLAN_TESTS=OFF
  cmake --build "$build" --parallel "$jobs" --target ciplan
  echo "ciplan compiles and links for macOS. Only a Mac can test it, so no package is written."
  exit
fi

[ "$target" = "$own_system" ] || .ci/install "$target"
# The build runs the target's programs too, so it comes under the same Wine as the tests.
if [ "$target" = windows-x86_64 ] && [ -z "${CIPLAN_WINE_IS_READY:-}" ]; then
  exec planner/packaging/with-wine.sh "$build/wine" "$0" "$@"
fi
configure_with_zig
compile_and_test
make build BUILD="$builds" JOBS="$jobs"
compared=("$builds/ciplan" "$build/emulated/ciplan")
if [ "$target" = windows-x86_64 ]; then compared+=(--windows "$build/ciplan.exe"); fi
tests/platforms/compare.py "${compared[@]}"
write_packages
