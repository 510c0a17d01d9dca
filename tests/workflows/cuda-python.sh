# shellcheck shell=bash
# The life of examples/cuda-python, with fewer rows.
# shellcheck disable=SC2154

"$project/examples/cuda-python/make-repo.sh" "$services/origin"
ln -s "$ciplan" "$services/bin/ciplan"
sed -i -e 's/^      platform: \[.*win-arm64\]/      platform: [linux-64, win-64]/' \
  -e 's/^      python: \[.*/      python: ["3.13"]/' -e '/^    exclude:/,+1d' \
  -e 's/{os: \[linux, windows\]}/{os: linux}/' "$services/origin/ciplan.yml"
# Of the two rows for 13.4 on Windows, either shows every value that a sample must.
cat >"$services/origin/ci/test-matrix.yml" <<'EOF'
linux:
  pull-request: [{ARCH: amd64, PY_VER: "3.13", CUDA_VER: 12.9.1, LOCAL_CTK: "1"}]
  nightly: [{ARCH: amd64, PY_VER: "3.13", CUDA_VER: 13.0.2, ENV: {MODE: nightly-pytorch}}]
windows:
  pull-request:
    - &row {ARCH: amd64, PY_VER: "3.13", CUDA_VER: 13.4.2, LOCAL_CTK: "1", DRIVER_MODE: TCC, GPU: small}
    - {<<: *row, GPU: large}
  nightly: [{<<: *row, ENV: {MODE: nightly-numba-cuda}}]
EOF
change README.md

# bot_pushes NUMBER [TITLE] copies the current branch to the bot's, as a pull request to main.
bot_pushes() {
  mkdir -p "$services/pulls"
  jq -n --argjson number "$1" --arg title "${2:-A change}" \
    '{number: $number, state: "open", title: $title, labels: [], base: {ref: "main"}}' >"$services/pulls/$1"
  origin branch -f "pull-request/$1"
  push "refs/heads/pull-request/$1"
}

builds="build (linux-64);build (win-64)"
sdists="sdist@cu12;sdist@cu13"
sample="test-linux@cu12;test-windows@cu13 (small)"
all_rows="test-linux@cu12;test-windows@cu13 (large);test-windows@cu13 (small)"
checks="api-check;bindings:abi-check@cu12;bindings:abi-check@cu13"
push refs/heads/main
expect "cuda-python: a first push to main runs everything but the nightly rows" passes \
  "$checks;$builds;docs;pathfinder:build;$sdists;$all_rows"

origin checkout -q -b topic
change cuda_core/cuda/core/__init__.py
bot_pushes 1
expect "cuda-python: the bot's branch with a change to core runs the sample" passes "api-check;$builds;docs;$sdists;$sample"
same "what is built" "$(printed 'ran [a-z]*:build.*')" "ran core:build@cu12;ran core:build@cu13"

change cuda_core/tests/test_core.py
bot_pushes 1
expect "cuda-python: then a change to its tests, with wheels from two earlier runs" passes "docs;$sample"
same "the wheels" "$(printed 'took (pathfinder|core@cu12).*')" "took core@cu12.whl from run 102;took pathfinder.whl from run 101"

origin checkout -q -b tests-only main
change cuda_core/tests/test_core.py
workflow=$services/origin/.github/workflows/ci.yml
sed -i -e 's/^      - id: ciplan/&\n        with: {baseline-run: "101", receipts: false}/' \
  -e 's/^          gate: .*/&\n          receipts: false/' "$workflow"
bot_pushes 2 "[doc-only] Reword a test"
expect "cuda-python: [doc-only], with a baseline run in place of receipts" passes "docs"
same "the wheels" "$(printed 'took core@cu13.*')" "took core@cu13.whl from run 101"
same "the caches" "$(cd "$services/cache" && echo *)" "refs_heads_main refs_heads_pull-request_1"
origin checkout -q -- "$workflow"

origin checkout -q main
origin merge -q --ff-only topic
push refs/heads/main
expect "cuda-python: the push after the merge runs the deferred rows too" passes "api-check;$builds;docs;$sdists;$all_rows"

run_workflow schedule refs/heads/main "$(origin rev-parse main)" '{"repository": {"default_branch": "main"}}'
expect "cuda-python: a schedule adds the nightly rows" passes \
  "$checks;$builds;docs;nightly;nightly;pathfinder:build;$sdists;$all_rows"

origin tag v12.9.6 main
push refs/tags/v12.9.6
expect "cuda-python: a tag releases one line" passes "bindings:abi-check@cu12;$builds;sdist@cu12;test-linux@cu12"
same "what is published" "$(printed 'would publish [a-z]+ [0-9.]+ \(latest is [a-z]+\)|took path.*')" \
  "took pathfinder.whl from the package index;would publish bindings 12.9.6 (latest is false);would publish python 12.9.6 (latest is false)"
