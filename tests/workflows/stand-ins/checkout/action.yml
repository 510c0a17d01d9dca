name: checkout
description: Stands in for actions/checkout.
inputs:
  ref: {description: As in the real action.}
runs:
  using: composite
  steps:
    - id: work
      shell: bash
      run: github-services checkout
      env:
        WITH_REF: ${{ inputs.ref }}
