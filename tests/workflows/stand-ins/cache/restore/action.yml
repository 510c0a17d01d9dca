name: cache/restore
description: Stands in for actions/cache/restore.
inputs:
  path: {description: As in the real action.}
  key: {description: As in the real action.}
  restore-keys: {description: As in the real action.}
outputs:
  cache-hit:
    description: As in the real action.
    value: ${{ steps.work.outputs.cache-hit }}
runs:
  using: composite
  steps:
    - id: work
      shell: bash
      run: github-services cache-restore
      env:
        WITH_PATH: ${{ inputs.path }}
        WITH_KEY: ${{ inputs.key }}
        WITH_RESTORE_KEYS: ${{ inputs.restore-keys }}
