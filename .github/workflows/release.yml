name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"] # Not a floating tag, such as v0.
permissions:
  contents: read
jobs:
  sources:
    runs-on: ubuntu-latest
    container: debian:12 # The libraries' sources are Debian's.
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git make ca-certificates
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        run: grep -F "project(ciplan VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: |
          chown -R "$(id -u)" .
          mkdir dist
          planner/github/action/source-digest.sh >dist/source-digest.txt # The action looks for this.
          make sources
          tar -czf dist/build-sources.tar.gz build-sources # An artifact would lose links and permissions.
      - uses: actions/upload-artifact@v4
        with:
          name: dist-digest
          path: dist/source-digest.txt
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: build-sources
          path: dist/build-sources.tar.gz
          if-no-files-found: error

  cross-build:
    needs: sources
    strategy:
      matrix:
        target: [linux-x86_64, linux-aarch64, windows-x86_64]
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests run wine in a network namespace of its own.
      options: --cap-add SYS_ADMIN
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git make ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          chown -R "$(id -u)" .
          make dist TARGET="$TARGET"
      - if: matrix.target == 'linux-x86_64'
        run: make test
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.target }}
          path: dist/
          if-no-files-found: error

  macos:
    needs: sources
    runs-on: macos-26
    defaults:
      run:
        shell: bash # With pipefail.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist-digest
          path: ${{ runner.temp }}
      - name: Check that the action finds the same source digest here
        run: planner/github/action/source-digest.sh | diff - "$RUNNER_TEMP/source-digest.txt"
      - uses: actions/download-artifact@v4
        with:
          name: build-sources
          path: ${{ runner.temp }}
      - run: |
          tar -xzf "$RUNNER_TEMP/build-sources.tar.gz"
          for tool in cmake ninja; do command -v "$tool" || brew install "$tool"; done
          make dist TARGET=macos-aarch64
      - name: Install the wheel, and plan
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install --no-index dist/*.whl
          examples/cuda-python/make-repo.sh "$RUNNER_TEMP/repo"
          cd "$RUNNER_TEMP/repo"
          echo "# edited" >>cuda_bindings_12/tests/test_bindings.py
          git commit -qam "Edit a test"
          "$RUNNER_TEMP/venv/bin/ciplan" plan --base HEAD^ --baseline-run 1 |
            jq -e '[.tasks[] | select(.action == "run").id] | sort == ["bindings:test@cu12", "docs"]'
      - uses: actions/upload-artifact@v4
        with:
          name: dist-macos-aarch64
          path: dist/
          if-no-files-found: error

  publish:
    needs: [cross-build, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          path: artifacts
      # Every target has npm's launcher. merge-multiple would write those copies to one file at the same time.
      - run: |
          mkdir dist
          for artifact in artifacts/*; do cp "$artifact"/* dist; done
          cd dist && sha256sum --check --quiet ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
