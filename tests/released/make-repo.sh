#!/usr/bin/env bash
# Fills the current directory with the repository that the stored files were written in. They hold its commit ids
# and fingerprints, so nothing here may change. The names and dates are those of tests/helpers/process.cpp.
set -euo pipefail

put() {
  local text=$1 file
  for file in "${@:2}"; do
    mkdir -p "$(dirname "$file")"
    echo "$text" >"$file"
  done
}

commit() {
  git add --all
  git commit --quiet --message "$1"
}

git init --quiet --template= --initial-branch=main
cp "$(dirname "$0")"/stored/{ciplan,rows}.yml .
put first README.md {base,lib,lib_1,lib_0,app,site}/code {lib,lib_1}/{LICENSE,include/api.h} lib_1/notes/1.9.0.md \
  app/tests/test samples/a.csv ci/run
put '{"name": "app"}' app/package.json
put '{"name": "site"}' site/package.json
ln -s ../README.md site/README.md
commit "Start"
git tag v1.9.0

git checkout --quiet -b topic
put second README.md lib/include/api.h ci/mac/setup unowned.txt
commit "Change the newest line"

git checkout --quiet main
put third site/code
commit "Move on"
git update-ref refs/remotes/origin/main main
git checkout --quiet topic
