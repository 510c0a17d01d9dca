# yaml-language-server: $schema=../schemas/map.schema.json
#
# The map of NVIDIA/cuda-python, with its 12.9 and 13.x bindings side by side on main.
# `ciplan workplan` carries a copy, and takes the lines and the bindings' roots from ci/versions.yml.
version: 1

# A line's `vars` become fields of its jobs. Its `where` keeps its tasks to the rows that suit it;
# a row without one of these columns is not held to it.
lines:
  cu12:
    status: maintenance
    series: "12.9"
    vars:
      toolkit: "12.9.1"
    where:
      CUDA_VER: "12.*"
      platform: [linux-64, linux-aarch64, win-64] # CUDA 12 has no Windows on Arm.
  cu13:
    status: current
    series: "13.4"
    vars:
      toolkit: "13.4.2"
    where:
      CUDA_VER: "13.*"

# Every package gets these. `build` and `test` keep their built-in inputs. Wheels pass from job to
# job, so `needs` says which must exist: built in this run, or taken from an earlier one.
tasks:
  build:
    needs: build_deps:build
  test:
    needs: [build, deps:build]
  sdist:
    inputs: [source, build_deps:source]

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
      # Compares the Cython ABI of the new wheel with that of the last release.
      abi-check:
        inputs: source
        needs: build
    # The version in the tag picks the line: v12.9.6 releases cuda_bindings_12.
    release: &line-release
      <<: *release
      tag: v{version}
      run: own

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
      api-check:
        inputs: source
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
      core: test
    tasks:
      # It pins the exact version of the bindings, which comes from the commit.
      build:
        with: bindings:build
      test: *at-own-toolkit
    release: *line-release

# For each changed path, the first rule that matches decides. A path that none matches is source if
# a package owns it, and runs everything if none does.
rules:
  # Tooling that only one system's tests use.
  - match:
      - .github/workflows/test-wheel-linux.yml
      - ci/tools/guess_latest.sh
      - ci/tools/install_gpu_driver.sh
      - ci/tools/setup-sanitizer
    run: [test]
    where: {os: linux}
  - match:
      - .github/workflows/test-wheel-windows.yml
      - ci/tools/configure_driver_mode.ps1
      - ci/tools/install_gpu_driver.ps1
    run: [test]
    where: {os: windows}

  # The rest of CI can alter any job. Issue templates, agents' notes and developers' environments cannot.
  - match: [ci/, ".github/{actions,workflows}/"]
    run: all
  - match: [.github/, "**/{AGENTS,CLAUDE}.md", "**/pixi.{lock,toml}"]
    run: none

  # Within a package.
  - inside: docs/
    run: none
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
  - outside: "**/{test,tests}/"
    run: [test]
  - outside:
      - "**/*.{md,svg}"
      - .agents/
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
  - outside: [benchmarks/, cuda_python_test_helpers/]
    run: [test]

matrices:
  # One job builds all the wheels of a platform and a Python, in dependency order.
  build:
    tasks: build
    per: row
    axes:
      platform: [linux-64, linux-aarch64, win-64, win-arm64]
      python: ["3.10", "3.11", "3.12", "3.13", "3.14", 3.14t, "3.15", 3.15t]
    exclude:
      - {platform: win-arm64, python: "3.10"}

  # The GPU rows stay in the file where the project keeps them. `os` is for the two rules above.
  test-linux:
    tasks: test
    per: line
    axes: {os: linux}
    rows: {file: ci/test-matrix.yml, key: linux.pull-request}
  test-windows:
    tasks: test
    per: line
    axes: {os: windows}
    rows: {file: ci/test-matrix.yml, key: windows.pull-request}

  sdist:
    tasks: sdist
    per: line
    axes: {os: [linux, windows]}

  # The public API is the same on both lines, so one job checks it.
  api-check:
    tasks: api-check
    per: row
  abi-check:
    tasks: abi-check
