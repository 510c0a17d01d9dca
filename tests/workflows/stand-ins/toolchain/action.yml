name: toolchain
description: Stands in for the actions that set up a toolchain or its cache. The tools are already on PATH.
runs:
  using: composite
  steps:
    - shell: bash
      run: "true"
