# The rules of cuda-python's compute_ci_plan.py, for `ciplan workplan`. They change only when that script's do.
# This is no whole map: workplan.cpp adds the lines, the roots that depend on them, and the matrices.
version: 1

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
    depends: pathfinder
    # The version in the tag picks the line: v12.9.6 releases cuda_bindings_12.
    release: &line-release
      <<: *release
      tag: v{version}
      run: own

  # One source tree, compiled once for each line.
  core:
    root: cuda_core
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
    depends:
      bindings: build
      core: test
    tasks:
      # It pins the exact version of the bindings, which comes from the commit.
      build:
        with: bindings:build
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
