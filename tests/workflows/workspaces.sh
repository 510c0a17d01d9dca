# shellcheck shell=bash
# The workflow that `init --workflow` writes, on a repository with a workspace of each kind. `toolchains` runs this.
# shellcheck disable=SC2154,SC2034

# put FILE LINE...
put() {
  mkdir -p "$(dirname "$services/origin/$1")"
  printf '%s\n' "${@:2}" >"$services/origin/$1"
}

# Each test logs its package's name, and fails if a file named broken lies in that package's root.
ran=$services/ran

# node_package NAME SCRIPTS [DEPENDENCY]
node_package() {
  put "web/packages/$1/package.json" "{\"name\": \"@t/$1\", \"scripts\": {$2}, \"dependencies\": {${3:+\"@t/$3\": \"workspace:*\"}}}"
  put "web/packages/$1/a.test.js" "const fs = require('fs');" "${3:+require(\"@t/$3/built.js\");}" \
    "fs.appendFileSync('$ran', '$1\\n');" "if (fs.existsSync(__dirname + '/broken')) throw Error('broken');"
}

# crate NAME [DEPENDENCY]
crate() {
  put "crates/$1/Cargo.toml" "[package]" "name = \"t_$1\"" 'version = "0.1.0"' 'edition = "2021"' \
    "[lib]" "doctest = false" "[dependencies]" "${2:+t_$2 = { path = \"../$2\" \}}"
  put "crates/$1/src/lib.rs" "#[test] fn works() { use std::io::Write;" \
    "std::fs::File::options().append(true).open(\"$ran\").unwrap().write_all(b\"$1\\n\").unwrap();" \
    'assert!(!std::path::Path::new("broken").exists()); }'
}

# module NAME
module() {
  put "go/$1/go.mod" "module t.test/$1" "go 1.21"
  put "go/$1/a.go" "package $1"
  put "go/$1/a_test.go" "package $1" 'import ("os"; "testing")' "func TestWorks(t *testing.T) {" \
    "log, _ := os.OpenFile(\"$ran\", os.O_APPEND|os.O_WRONLY, 0); log.WriteString(\"$1\\n\")" \
    'if _, err := os.Stat("broken"); err == nil { t.Fail() } }'
}

# python_package NAME [DEPENDENCY]
python_package() {
  put "py/$1/pyproject.toml" "[project]" "name = \"$1\"" 'version = "1"' "dependencies = [${2:+\"$2\"}]" \
    "[build-system]" 'requires = ["uv_build"]' 'build-backend = "uv_build"' \
    "[tool.uv.sources]" "${2:+$2 = { workspace = true \}}"
  put "py/$1/src/$1/__init__.py" "${2:+import $2}"
  put "py/$1/tests/test_it.py" "import os, $1" "def test_works():" "    print('$1', file=open('$ran', 'a'), flush=True)" \
    "    assert not os.path.exists('broken')"
}

put web/package.json '{"private": true}'
put web/pnpm-workspace.yaml 'packages: ["packages/!(draft)"]'
node_package weblib '"build": "touch built.js", "test": "node a.test.js"'
node_package webapp '"test": "node a.test.js"' weblib
put web/packages/untested/package.json '{"name": "@t/untested"}'
put Cargo.toml '[workspace]' 'members = ["crates/*"]' 'resolver = "2"'
crate rustlib
crate rustapp rustlib
put go/go.work "go 1.21" "use ./inside"
module inside
module outside
put py/pyproject.toml '[tool.uv.workspace]' 'members = ["py*"]'
python_package pylib
python_package pyapp pylib

# Nothing has a network, so pytest comes from the toolchains' Python, and corepack has nothing to do.
ln -s "$ciplan" "$services/bin/ciplan"
ln -s "$(type -P true)" "$services/bin/corepack"
PATH=$TOOLCHAINS/bin:$PATH
job_environment=(CGO_ENABLED=0 GOCACHE="$services/go-cache" CARGO_TARGET_DIR="$services/target"
  CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc UV_OFFLINE=1 UV_PYTHON="$TOOLCHAINS/bin/python"
  PYTHONPATH="$(python -c 'import site; print(*site.getsitepackages())')")

origin init -q -b main
origin add -A
origin commit -q -m "Add the workspaces"
"$ciplan" init --workflow --repo "$services/origin" >/dev/null
(cd "$services/origin" && mv .github/workflows/{ciplan,ci}.yml && actionlint)
change README.md

# tested SCENARIO NAMES
tested() { same "$1: the tests that ran" "$(LC_ALL=C sort "$ran" | paste -sd ' ')" "$2"; }

# propose NUMBER FILE... opens a pull request that adds the files.
propose() {
  local file
  origin checkout -q -b "topic-$1" main
  for file in "${@:2}"; do change "$file" "//"; done
  : >"$ran"
  pull_request "$1"
}

all_jobs="cargo;go;pnpm-web;uv-py"
: >"$ran"
push refs/heads/main
expect "each workspace has one job" passes "$all_jobs"
tested "a full run" "inside outside pyapp pylib rustapp rustlib webapp weblib"

propose 1 {web/packages/webapp,crates/rustapp,go/outside,py/pyapp}/broken
expect "a failing test in each workspace fails the gate" fails "$all_jobs"
tested "only what is affected" "outside pyapp rustapp webapp"
same "the gate's reasons" "$(printed "the job '.*")" \
  "the job 'cargo' failed;the job 'go' failed;the job 'pnpm-web' failed;the job 'uv-py' failed"

propose 2 web/packages/untested/index.js
expect "a package with no tests does not pass on its own" passes "pnpm-web"
tested "its whole workspace" "webapp weblib"

origin checkout -q main
origin rm -q crates/*/src/lib.rs go/*/a_test.go py/*/tests/test_it.py web/packages/*/a.test.js
for name in rustlib rustapp; do put "crates/$name/src/lib.rs" ""; done
sed -i 's/"test"/"other"/' "$services"/origin/web/packages/*/package.json
change README.md
push refs/heads/main
expect "no job passes without a test" fails "$all_jobs"
same "the jobs that say so" "$(log_query 'select(.msg | test("No test ran.*yours.$"; "m")) | select(.msg | contains("fail ") | not) | .jobID' |
  LC_ALL=C sort -u | paste -sd ';')" "$all_jobs"
