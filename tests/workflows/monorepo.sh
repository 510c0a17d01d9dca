# shellcheck shell=bash
# The life of examples/monorepo. The action must build ciplan at first, then finds a release, and then one on PATH.
# shellcheck disable=SC2154

cp -R "$project/examples/monorepo" "$services/origin"
origin init -q -b main
change README.md

cat >"$services/bin/make" <<EOF
#!/bin/sh
if [ "\$1" != -C ]; then exec '$(command -v make)' "\$@"; fi
echo built >>'$services/builds'
mkdir -p "\${4#BUILD=}" && cp '$ciplan' "\${4#BUILD=}/ciplan"
EOF
chmod +x "$services/bin/make"
everything="greeting:build;greeting:test;hello:build;hello:test"

push refs/heads/main
expect "a first push to main runs everything" passes "$everything"
if ! command -v ciplan >/dev/null; then same "builds of ciplan, for the plan and the gate" "$(<"$services/builds")" built; fi

version=$("$ciplan" --version | cut -d ' ' -f 2)
release=$services/github/OWNER/ciplan/releases/download/v$version
archive=ciplan-$version-linux-$(uname -m)
mkdir -p "$release"
"$scratch/action/planner/github/action/source-digest.sh" >"$release/source-digest.txt"
tar -czf "$release/$archive.tar.gz" -C "$(dirname "$ciplan")" --transform "s|.*|$archive/bin/ciplan|" "${ciplan##*/}"
(cd "$release" && sha256sum "$archive.tar.gz" >"$archive.tar.gz.sha256")

origin checkout -q -b topic
change apps/hello/hello.sh
pull_request 1
expect "a pull request runs what it affects" passes "hello:build;hello:test"
if ! command -v ciplan >/dev/null; then same "the binary" "$(printed '^Using .*')" "Using the released ciplan $version"; fi
ln -s "$ciplan" "$services/bin/ciplan"

change README.md
pull_request 1
expect "a second push that only edits docs runs nothing" passes ""

change apps/hello/tests/greets.sh "exit 1"
pull_request 1
expect "a failing job fails the gate" fails "hello:test"
same "the gate's reason" "$(printed "the job '.*")" "the job 'test' failed"

origin checkout -q -b docs main
change apps/hello/README.md
pull_request 2
expect "a docs change runs nothing, and the gate passes" passes ""

# act cannot cancel a run. To the gate, tests that never start are the same: the builds passed, the tests did not.
origin checkout -q main
change apps/hello/hello.sh
workflow=$services/origin/.github/workflows/ci.yml
sed -i 's/if: fromJSON(needs.plan.outputs.run).test/if: false/' "$workflow"
push refs/heads/main
expect "main gets no receipts from a pull request, and a job that never ran fails the gate" fails \
  "hello:build" "hello:build;hello:test"
origin checkout -q -- "$workflow"

change README.md
push refs/heads/main
expect "the next push to main does the work that was cut off" passes "hello:test"
