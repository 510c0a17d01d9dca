#!/usr/bin/env bash
# Prints a digest of this copy of ciplan. A release publishes its own, so that the action can tell whether the
# released binary was built from the source that it has. Everything counts, unless it is named here.
set -euo pipefail
cd "$(dirname "$0")/../../.."

find . -regextype posix-extended -regex '\./(\.git|\.github|build(-[^/]*)?|dist|docs|tests|README\.md)' -prune \
  -o -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -d ' ' -f 1
