# shellcheck shell=bash
# The life of examples/cuda-python, with fewer rows.
# shellcheck disable=SC2154

"$project/examples/cuda-python/make-repo.sh" "$services/origin"
ln -s "$ciplan" "$services/bin/ciplan"
sed -i -e 's/^      platform: \[.*win-arm64\]/      platform: [linux-64, win-64]/' \
  -e 's/^      python: \[.*/      python: ["3.13"]/' -e '/^    exclude:/,+1d' \
  -e 's/{os: \[linux, windows\]}/{os: linux}/' "$services/origin/ciplan.yml"
cat >"$services/origin/ci/test-matrix.yml" <<'EOF'
linux:
  pull-request: [{ARCH: amd64, PY_VER: "3.13", CUDA_VER: 12.9.1}]
windows:
  pull-request: [{ARCH: amd64, PY_VER: "3.13", CUDA_VER: 13.4.2}]
EOF
change README.md

builds="build (linux-64);build (win-64)"
push refs/heads/main
expect "cuda-python: a first push to main runs everything" passes \
  "api-check;bindings:abi-check@cu12;bindings:abi-check@cu13;$builds;sdist@cu12;sdist@cu13;test-linux@cu12;test-windows@cu13"

origin checkout -q -b topic
change cuda_core/cuda/core/__init__.py
pull_request 1
expect "cuda-python: a change to core" passes "api-check;$builds;sdist@cu12;sdist@cu13;test-linux@cu12;test-windows@cu13"
same "what is built" "$(printed 'ran [a-z]*:build.*')" "ran core:build@cu12;ran core:build@cu13"

change cuda_core/tests/test_core.py
pull_request 1
expect "cuda-python: then a change to its tests, with wheels from two earlier runs" passes "test-linux@cu12;test-windows@cu13"
same "the wheels" "$(printed 'took (pathfinder|core@cu12).*')" "took core@cu12.whl from run 102;took pathfinder.whl from run 101"

origin checkout -q -b tests-only main
change cuda_core/tests/test_core.py
workflow=$services/origin/.github/workflows/ci.yml
sed -i -e 's/^      - id: ciplan/&\n        with: {baseline-run: "101", receipts: false}/' \
  -e 's/^          gate: .*/&\n          receipts: false/' "$workflow"
pull_request 2
expect "cuda-python: a baseline run in place of receipts" passes "test-linux@cu12;test-windows@cu13"
same "the wheels" "$(printed 'took core@cu12.*')" "took core@cu12.whl from run 101"
same "the caches" "$(cd "$services/cache" && echo *)" "refs_heads_main refs_pull_1_merge"
origin checkout -q -- "$workflow"

origin tag v12.9.6 main
push refs/tags/v12.9.6
expect "cuda-python: a tag releases one line" passes "bindings:abi-check@cu12;$builds;sdist@cu12;test-linux@cu12"
same "what is published" "$(printed 'would publish [a-z]+ [0-9.]+ \(latest is [a-z]+\)|took path.*')" \
  "took pathfinder.whl from the package index;would publish bindings 12.9.6 (latest is false);would publish python 12.9.6 (latest is false)"
