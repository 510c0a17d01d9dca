#!/usr/bin/env bash
# Writes a small repository shaped like cuda-python, with one commit on main, into a new directory.
set -euo pipefail

target=${1:?usage: make-repo.sh NEW-DIRECTORY}
example=$(cd "$(dirname "$0")" && pwd)
mkdir "$target"
cd "$target"

write() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "$2" >"$1"
}

package() {
  local root=$1 module=$2 version=$3
  write "$root/cuda/$module/__init__.py" "NAME = \"$module\""
  write "$root/tests/test_$module.py" "from cuda.$module import NAME"
  write "$root/docs/source/index.rst" "cuda.$module"
  write "$root/docs/source/release/$version-notes.rst" "What is new in $version."
}

package cuda_pathfinder pathfinder 1.4.0
package cuda_bindings_12 bindings 12.9.6
package cuda_bindings bindings 13.4.0
package cuda_core core 1.0.0
for root in cuda_bindings_12 cuda_bindings cuda_core; do write "$root/tests/cython/test_api.pyx" "cimport cuda.bindings"; done
write cuda_python/setup.py 'NAME = "cuda-python"'
write cuda_python/docs/source/release/12.9.6-notes.rst "What is new in 12.9.6."
write cuda_python/docs/source/release/13.4.0-notes.rst "What is new in 13.4.0."
write README.md "# cuda-python"
ln -s ../README.md cuda_python/README.md

cp -R "$example/ci" .
if [ -d "$example/.github" ]; then cp -R "$example/.github" .; fi
cp "$example/../../config/cuda-python.yml" ciplan.yml

git init -q -b main
git config user.name "ciplan example"
git config user.email "example@ciplan.invalid"
git config commit.gpgsign false
git config tag.gpgsign false
git add -A
git commit -q -m "Put both bindings lines on main"
