name: CI
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The workflow tests run act in a network namespace of its own.
      options: --cap-add SYS_ADMIN
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git make ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: |
          chown -R "$(id -u)" .
          .ci/run
