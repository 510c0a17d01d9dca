name: cache/save
description: Stands in for actions/cache/save.
inputs:
  path: {description: As in the real action.}
  key: {description: As in the real action.}
runs:
  using: composite
  steps:
    - id: work
      shell: bash
      run: github-services cache-save
      env:
        WITH_PATH: ${{ inputs.path }}
        WITH_KEY: ${{ inputs.key }}
