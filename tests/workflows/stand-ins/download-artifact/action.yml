name: download-artifact
description: Stands in for actions/download-artifact.
inputs:
  name: {description: As in the real action.}
  pattern: {description: As in the real action.}
  path: {description: As in the real action.}
  merge-multiple: {description: As in the real action.}
runs:
  using: composite
  steps:
    - id: work
      shell: bash
      run: github-services download-artifact
      env:
        WITH_NAME: ${{ inputs.name }}
        WITH_PATTERN: ${{ inputs.pattern }}
        WITH_PATH: ${{ inputs.path }}
        WITH_MERGE_MULTIPLE: ${{ inputs.merge-multiple }}
