# yaml-language-server: $schema=../schemas/map.schema.json
#
# The map of NVIDIA/cuda-python, with its 12.9 and 13.x bindings side by side on main.
# docs/cuda-python.md gives the reasons for it.
version: 1

# copy-pr-bot pushes each pull request here, once it may use the GPU runners.
pull_request_branches: "pull-request/{number}"

overrides:
  - {title: "[no-ci]", skip: all}
  - {title: "[doc-only]", skip: ["*", "!docs"]}

# A toolkit and a status are typed once, in ci/versions.yml. A line's `vars` become fields of its jobs.
# Its `where` keeps its tasks to the rows that suit it; a row without one of these columns is not held to it.
lines:
  cu12: &line
    from: {file: ci/versions.yml, key: cuda.bindings.package_roots.cuda_bindings_12}
    status: ${release_status}
    series: ${toolkit_version:2}
    vars:
      toolkit: ${toolkit_version}
    where:
      CUDA_VER: "12.*"
      platform: [linux-64, linux-aarch64, win-64] # CUDA 12 has no Windows on Arm.
  cu13:
    <<: *line
    from: {file: ci/versions.yml, key: cuda.bindings.package_roots.cuda_bindings}
    where:
      CUDA_VER: "13.*"

# Every package gets these. `build` and `test` keep their built-in inputs. Wheels pass from job to
# job, so `needs` says which must exist: built in this run, or taken from an earlier one. A task that
# deploys nothing says `receipts: any`, so that any pass on the same inputs spares it.
tasks:
  build:
    needs: build_deps:build
  test:
    needs: [build, deps:build, compile-tests]
  sdist:
    inputs: [source, build_deps:source]
    receipts: any

repo_tasks:
  # The API reference imports the current line's wheels. On main this job also deploys the site.
  docs:
    always: true
    needs: [pathfinder:build, bindings:build@cu13, core:build@cu13, python:build@cu13]
  # Other projects' tests, and rare GPUs. A row's ENV.MODE says which.
  nightly:
    needs: build
    receipts: any

packages:
  # Pure Python, the same for both lines, and beneath everything else.
  pathfinder:
    root: cuda_pathfinder
    release: &release
      tag: cuda-pathfinder-v{version}
      notes: "{root}/docs/source/release/{version}-notes.rst"
      scheme: pep440
      run: all

  # One source tree for each line.
  bindings:
    root:
      cu12: cuda_bindings_12
      cu13: cuda_bindings
    depends: pathfinder
    tasks:
      # The wheel installs only against the toolkit that it was built with.
      test: &at-own-toolkit
        where:
          CUDA_VER: ${toolkit}
      # The build job compiles these tests for the GPU jobs. No wheel depends on them.
      compile-tests: &compile-tests
        inputs: compiled-tests
        needs: [build, deps:build]
        receipts: any
      # Compares the Cython ABI of the new wheel with that of the last release.
      abi-check:
        inputs: source
        needs: build
        receipts: any
    # The version in the tag picks the line: v12.9.6 releases cuda_bindings_12.
    release:
      <<: *release
      tag: v{version}
      run: own
      # The 12.9 tags made before the lines shared a branch have the bindings here.
      former_roots: {cu12: cuda_bindings}

  # One source tree, compiled once for each line. To stop rebuilding it after a change to the
  # bindings, write `depends: {pathfinder: build, bindings: runtime}`.
  core:
    root: cuda_core
    lines: [cu12, cu13]
    depends: [pathfinder, bindings]
    tasks:
      # The two compiled halves are merged into a single wheel, so neither is built alone.
      build:
        with: build@*
      compile-tests: *compile-tests
      sdist:
        needs: bindings:sdist
      api-check:
        inputs: source
        receipts: any
    release:
      <<: *release
      tag: cuda-core-v{version}
      by_line: false

  # The metapackage, released by the same tag as the bindings.
  python:
    root: cuda_python
    lines: [cu12, cu13]
    depends:
      bindings: build
      core: runtime
    tasks:
      # It pins the exact version of the bindings, which comes from the commit.
      build:
        with: bindings:build
      test: *at-own-toolkit
    release:
      <<: *release
      tag: v{version}
      run: own

# For each changed path, the first rule that matches decides. A path that none matches is source if
# a package owns it, and runs everything if none does.
rules:
  # CI files that no planned job reads: the other workflows, and their tools.
  - match:
      - .github/workflows/{backport,bandit,ci-pixi-source-test,cleanup-pr-previews,codeql,coverage,triagelabel}.yml
      - .github/workflows/{pr-*,release*}.yml
      - ci/tools/{check_release_notes.py,download-wheels,run_pytest_with_stack.py,validate-release-wheels}
      - ci/tools/tests/
      - ci/cleanup-pr-previews
      - ci/*.{md,svg}
    run: none

  # CI files that one kind of job reads.
  - match: [.github/workflows/build-docs.yml, ".github/actions/{doc_preview,get_pr_number}/"]
    run: [docs]
  - match: .github/workflows/ci-nightly.yml
    run: [nightly]
  - match: .github/workflows/test-sdist-linux.yml
    run: [sdist]
    where: {os: linux}
  - match: .github/workflows/test-sdist-windows.yml
    run: [sdist]
    where: {os: windows}
  - match: ci/tools/merge_cuda_core_wheels.py
    run: [core:build]
  - match: toolshed/check_cython_abi.py
    run: [abi-check]
  - match:
      - ci/tools/run-tests
      - conftest.py
      - pytest.ini
      - cuda_python_test_helpers/
    run: [test, nightly]
  - match: benchmarks/cuda_bindings/
    run: [bindings:test]

  # These act on one system.
  - match:
      - .github/workflows/test-wheel-linux.yml
      - &linux-tools ci/tools/{guess_latest.sh,install_gpu_driver.sh,setup-sanitizer}
    run: [test, nightly]
    where: {os: linux}
  - match:
      - .github/workflows/test-wheel-windows.yml
      - &windows-tools ci/tools/{configure_driver_mode,install_gpu_driver}.ps1
    run: [test, nightly]
    where: {os: windows}

  # The rest of CI can alter any job, and so can what git makes of a checkout.
  # Issue templates, agents' notes and developers' environments cannot.
  - match: [ci/, ".github/{actions,workflows}/", .gitattributes, .git_archival.txt]
    run: all
  - match: [.github/, "**/{AGENTS,CLAUDE}.md", "**/pixi.{lock,toml}"]
    run: none

  # Within a package. The docs job runs on any change, so it needs no rule.
  - inside: docs/
    run: none
  - inside: "tests/{cython,test_binaries}/"
    packages: [bindings, core]
    as: compiled-tests
  - inside: ["**/{test,tests}/", examples/]
    as: tests
  - inside: pytest.ini
    packages: core
    as: tests
  # cuda_python/README.md is a link to the top one and goes into the wheel, so links stay source.
  - inside: "**/*.{md,svg}"
    skip_symlinks: true
    run: none

  # Outside every package.
  - outside:
      - "**/*.{md,svg}"
      - benchmarks/
      - toolshed/
      - .coveragerc
      - .gitignore
      - .pre-commit-config.yaml
      - .spdx-ignore
      - LICENSE
      - context7.json
      - greptile.json
      - ruff.toml
    run: none

matrices:
  # One wheel serves every platform and Python.
  build-pure:
    tasks: pathfinder:build

  # One job builds all the other wheels of a platform and a Python, in dependency order. A pull request builds
  # its sample, and the rows that its tests need. Main builds every row.
  build:
    tasks: [build, compile-tests, "!pathfinder:build"]
    per: row
    axes:
      python: ["3.10", "3.11", "3.12", "3.13", "3.14", 3.14t, "3.15", 3.15t]
    rows:
      - {platform: linux-64, os: linux, ARCH: amd64}
      - {platform: linux-aarch64, os: linux, ARCH: arm64}
      - {platform: win-64, os: windows, ARCH: amd64}
      - {platform: win-arm64, os: windows, ARCH: arm64}
    exclude:
      - {platform: win-arm64, python: "3.10"}
    needs_rows: {platform: "${platform}", python: "${python}"}
    sample: {cover: [platform, python]}
    # A job of the workflow for each platform, so that its tests wait for no other's builds.
    split:
      build-linux-64: {platform: linux-64}
      build-linux-aarch64: {platform: linux-aarch64}
      build-win-64: {platform: win-64}
      build-win-arm64: {platform: win-arm64}

  # The GPU rows stay in the file where the project keeps them. A row takes the wheels of its platform and Python.
  test-linux:
    tasks: test
    per: line
    axes: {os: linux}
    rows: {file: ci/test-matrix.yml, key: linux.pull-request}
    needs_rows: &own-wheels {os: "${os}", ARCH: "${ARCH}", python: "${PY_VER}"}
    sample:
      cover: [ARCH, PY_VER, CUDA_VER, LOCAL_CTK]
      # The daily run owes the other rows. Without `push` here, main runs them after each merge.
      events: &sampled [pull_request, push]
      keep_for:
        - {paths: "**/*wsl*", rows: {FLAVOR: wsl}}
        - &two-gpus {paths: ["**/*peer_access*", "**/*multi_gpu*"], rows: {GPU_COUNT: "2"}}
        - {paths: *linux-tools, rows: {os: linux}} # Each acts on only some rows, which the sample may lack.
    split:
      test-linux-64: {ARCH: amd64}
      test-linux-aarch64: {ARCH: arm64}
  test-windows:
    tasks: test
    per: line
    axes: {os: windows}
    rows: {file: ci/test-matrix.yml, key: windows.pull-request}
    needs_rows: *own-wheels
    sample:
      cover: [ARCH, PY_VER, CUDA_VER, LOCAL_CTK, DRIVER_MODE]
      events: *sampled
      keep_for: [*two-gpus, {paths: *windows-tools, rows: {os: windows}}]
    # A first row for Arm is then an error, until the workflow has a job that waits for its builds.
    split:
      test-win-64: {ARCH: amd64}

  nightly-linux:
    tasks: nightly
    events: [schedule, manual]
    axes: {os: linux}
    rows: {file: ci/test-matrix.yml, key: linux.nightly}
    needs_rows: *own-wheels
  nightly-windows:
    tasks: nightly
    events: [schedule, manual]
    axes: {os: windows}
    rows: {file: ci/test-matrix.yml, key: windows.nightly}
    needs_rows: *own-wheels

  sdist:
    tasks: sdist
    per: line
    axes: {os: [linux, windows]}
    needs_rows: {os: "${os}"}

  docs:
    needs_rows: &one-wheel {platform: linux-64, python: "3.12"}
  abi-check:
    needs_rows: *one-wheel
  # The public API is the same on both lines, so one job checks it.
  api-check:
    per: row
