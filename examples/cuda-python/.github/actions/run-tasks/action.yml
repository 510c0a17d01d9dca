name: Run tasks
description: Gathers the wheels that a job's tasks need, from wherever the plan says, and runs the tasks.

inputs:
  tasks:
    description: The job's task ids, in order, with blanks between.
    required: true
  sources:
    description: The plan's output of that name.
    default: "{}"
  wheels:
    description: The name of the artifact with the wheels for this platform and Python, if the tasks use any.

runs:
  using: composite
  steps:
    # Unlike a name, a pattern may match nothing: this run need not have built anything.
    - if: inputs.wheels != ''
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.wheels }}
        merge-multiple: true
        path: wheels
    - if: inputs.wheels != ''
      uses: actions/download-artifact@v7
      with:
        pattern: wheels-pure
        merge-multiple: true
        path: wheels
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/run-tasks.sh"
      env:
        TASKS: ${{ inputs.tasks }}
        SOURCES: ${{ inputs.sources }}
        ARTIFACT: ${{ inputs.wheels }}
        GH_TOKEN: ${{ github.token }}
