#!/usr/bin/env bash
# Prints a digest of this copy of ciplan. A release publishes its own, so that the action can tell whether the
# released binary was built from the source that it has. Everything counts, unless it is named here.
set -euo pipefail
# shellcheck source=system.sh
. "$(dirname "$0")/system.sh"
cd "$(dirname "$0")/../../.."

# On Windows, sha256sum puts a star before each name.
find . \( -path ./.git -o -path ./.github -o -path ./build -o -path './build-*' -o -path ./dist -o -path ./docs \
  -o -path ./tests -o -path ./README.md -o -name __pycache__ \) -prune -o -type f -print0 |
  LC_ALL=C sort -z | xargs -0 "${sha256_command[@]}" | sed 's/^\([0-9a-f]*\) \*/\1  /' | sha256
