# shellcheck shell=bash
# This system's npm packages, and the launcher.
# shellcheck disable=SC2154

package=ciplan-linux-$(node -p process.arch)
launcher=$scratch/npm/node_modules/.bin/ciplan
mkdir npm
cd npm || exit
echo '{}' >package.json

quietly npm install "$dist/ciplan-$version.tgz"
expect "the launcher alone says what it lacks" "ciplan: error: the package $package, which holds the binary for this \
system, is not installed
  hint: install $package-$version.tgz from ciplan's release too, and do not omit optional dependencies
exit 3." "$(outcome "$launcher" --version)"

quietly npm install "$dist/ciplan-$version.tgz" "$dist/$package-$version.tgz"
check_plan "npx" npx --no ciplan
expect "the launcher passes on an argument, an error and its exit code" "$(outcome ../tarball/bin/ciplan 'a "b" *')" \
  "$(outcome "$launcher" 'a "b" *')"
expect "the launcher passes on its input" "cuda_core/piped.py" \
  "$(echo cuda_core/piped.py | "$launcher" plan --repo ../repo --paths-from -)"

quietly npm install --global --prefix "$scratch/global" "$dist/ciplan-$version.tgz" "$dist/$package-$version.tgz"
check_plan "a global npm installation" "$scratch/global/bin/ciplan"

# The task takes a moment to clean up. A signal that reached ciplan twice would kill it first.
git init -q -b main ../slow
cat >../slow/ciplan.yml <<'MAP'
version: 1
unowned: none
repo_tasks:
  slow:
    paths: "**"
    command: trap 'sleep 0.5; echo cleaned up; exit 1' INT TERM; echo waiting; for i in $(seq 600); do sleep 0.1; done
MAP
git -C ../slow add .
git -C ../slow commit -qm "Add a slow task"
interrupt() { python3 "$here/interrupt.py" "$@" run --all --repo ../slow; }
said=$(interrupt SIGTERM process "$launcher")
expect "SIGTERM reaches the task" "cleaned up" "$said"
expect "SIGTERM ends the launcher" "ended by SIGTERM" "$said"
said=$(interrupt SIGINT group "$launcher")
expect "Ctrl-C reaches the task once" "cleaned up" "$said"
expect "Ctrl-C ends the launcher" "ended by SIGINT" "$said"
# Under bash, unlike dash, no shell stays between the two, so npx's own copy of the signal arrives too.
expect "Ctrl-C reaches the task once under npx" "cleaned up" "$(interrupt SIGINT group npx --no --script-shell=bash ciplan)"

sed -i "s/\"$version\"/\"0.0.1\"/" "node_modules/$package/package.json"
expect "the launcher refuses another version" "ciplan is version $version, but $package is 0.0.1" "$(outcome "$launcher")"
cd "$scratch" || exit
