name: upload-artifact
description: Stands in for actions/upload-artifact.
inputs:
  name: {description: As in the real action.}
  path: {description: As in the real action.}
  overwrite: {description: As in the real action.}
  if-no-files-found: {description: As in the real action.}
  retention-days: {description: As in the real action.}
runs:
  using: composite
  steps:
    - id: work
      shell: bash
      run: github-services upload-artifact
      env:
        WITH_NAME: ${{ inputs.name }}
        WITH_PATH: ${{ inputs.path }}
        WITH_OVERWRITE: ${{ inputs.overwrite }}
        WITH_IF_NO_FILES_FOUND: ${{ inputs.if-no-files-found }}
        WITH_RETENTION_DAYS: ${{ inputs.retention-days }}
