name: stack-lint
description: Check Heat, CloudFormation, Terraform and Pulumi YAML, and warn of the resources that a change would replace.
branding:
  icon: layers
  color: orange

inputs:
  args:
    description: Further flags and paths, separated by spaces or, if any holds a space, one a line.
    default: ""
  base:
    description: The git revision that is the old version. By default, that of the pull request or the push.
    default: ""
  fail-on:
    description: The least severity that fails the step, which is error, warning or never.
    default: error
  new-only:
    description: Whether to leave out the findings that the old version has too, true or false. By default, as configured.
    default: ""
  sarif-file:
    description: A path at which to write the findings as SARIF as well.
    default: ""
  working-directory:
    description: The folder to check.
    default: .

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/tools/action-install.sh" download >>"$GITHUB_OUTPUT"
    - id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.release.outputs.binary }}
        key: ${{ steps.release.outputs.key }}
    - if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - id: build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/tools/action-install.sh" build
    # It is saved now, since actions/cache would save nothing in a job that a finding fails.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.release.outputs.binary }}
        key: ${{ steps.release.outputs.key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_NEW_ONLY: ${{ inputs.new-only }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        STACK_LINT_BINARY: ${{ steps.release.outputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/tools/action.sh"
