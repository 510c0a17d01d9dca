#!/usr/bin/env bash
# Shows what ciplan plans for four kinds of change, in a small repository shaped like cuda-python.
set -euo pipefail

binary=$(realpath "${1:?usage: demo.sh PATH-TO-CIPLAN}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The user's hooks, signing and templates have no place in a throwaway repository.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export COLUMNS=${COLUMNS:-100} # Room for a column to each task.
"$(dirname "$0")/cuda-python/make-repo.sh" "$scratch/cuda-python"
cd "$scratch/cuda-python"

show() {
  printf '$ ciplan%s\n' "${1:+ $*}"
  "$binary" "$@"
}

edit_on_a_branch() {
  local title=$1 file=$2
  printf '\n=== %s: %s\n\n' "$title" "$file"
  git checkout -q -B change main
  echo "# edited" >>"$file"
  git commit -qam "$title"
}

edit_on_a_branch "A change to the 12.9 bindings only" cuda_bindings_12/cuda/bindings/__init__.py
show
echo
show explain core:build@cu13

edit_on_a_branch "A change to tests only" cuda_core/tests/test_core.py
show

edit_on_a_branch "A change to docs" cuda_core/docs/source/index.rst
show

printf '\n=== A tag: v12.9.6\n\n'
git checkout -q main
git tag v12.9.6
show explain --tag v12.9.6 bindings:build@cu12
printf '\n$ ciplan release v12.9.6   # the JSON plan; its "releases" are:\n'
"$binary" release v12.9.6 | sed -n '/^  "releases"/,/^  \]/p'
