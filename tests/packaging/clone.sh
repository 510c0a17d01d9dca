# shellcheck shell=bash
# Installs from a local clone, which has no release to take and so is built.
# shellcheck disable=SC2154

git clone -q "file://$project" clone 2>/dev/null
commit=$(git -C clone rev-parse HEAD)

# ccache hits only if it is told the folder being built, and pip chooses that.
program cached/make "CCACHE_BASEDIR=\$(pwd -P) exec '$(command -v make)' \"\$@\""
PATH=$scratch/cached:$PATH quietly venv/bin/pip install "git+file://$scratch/clone"
check_binary "pip's build of a git URL" venv/bin/ciplan
expect "that wheel is for this system alone" "[py3-none-linux_$(uname -m)]" \
  "[$(sed -n 's/^Tag: //p' venv/lib/*/site-packages/ciplan-*.dist-info/WHEEL)]"
quietly venv/bin/pip uninstall --yes ciplan

# Two real builds are enough: uv and pre-commit get a stand-in for make.
program copying/make "mkdir -p build && cp '$scratch/tarball/bin/ciplan' build"
PATH=$scratch/copying:$PATH check_plan "uvx from a git URL" uvx --quiet --no-index --from "git+file://$scratch/clone" ciplan

# check_hook WHAT REPOSITORY REVISION commits in a new repository, where the first commit also installs the hook.
check_hook() {
  local user
  user=$(mktemp -d -p "$scratch")
  local -x PRE_COMMIT_HOME=$user.cache
  git init -q -b main "$user"
  mkdir "$user/app"
  touch "$user/app/code"
  echo "{version: 1, packages: {app: {root: app}}}" >"$user/ciplan.yml"
  echo "repos: [{repo: '$2', rev: '$3', hooks: [{id: ciplan-check}]}]" >"$user/.pre-commit-config.yaml"
  (cd "$user" && quietly pre-commit install)
  git -C "$user" add .
  # With -a, git gives its hooks the full path of this repository's index.
  expect "$1 passes a good map" "....Passed" "$(outcome git -C "$user" commit -am "Add a map")"
  sed -i 's/root: app/root: gone/' "$user/ciplan.yml"
  said=$(outcome git -C "$user" commit -am "Break the map")
  expect "$1 names a missing root" "gone" "$said"
  expect "$1 stops the commit" "exit 1." "$said"
}
PATH=$scratch/copying:$PATH check_hook "the hook from a local clone" "$scratch/clone" "$commit"

git clone -q clone built 2>/dev/null
CCACHE_BASEDIR=$scratch/built quietly make -C built install PREFIX="$scratch/installed"
rm -rf built
check_installation "make install" "$scratch/installed"
