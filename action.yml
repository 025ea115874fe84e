name: Callsheet
description: Check BMad Method documents, and annotate each fault in the pull request
branding:
  icon: check-square
  color: blue

inputs:
  path:
    description: The file or folder to check. By default, every project in the repository.
    default: ""
  strict:
    description: With `true`, warnings fail the step too.
    default: "false"
  since:
    description: A git revision that has been fetched, such as `HEAD^1` in a pull request. Only findings that are new since HEAD parted from it count.
    default: ""
  wheel:
    description: The path or URL of a wheel of Callsheet, or a folder of wheels. With neither this nor `program`, Callsheet is built with Cargo and cached.
    default: ""
  program:
    description: A `callsheet` that is installed already.
    default: ""

runs:
  using: composite
  steps:
    - name: Install the wheel
      if: inputs.wheel != ''
      shell: bash
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install-wheel"
    - id: source
      name: Name this build
      if: inputs.program == '' && inputs.wheel == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/cache-key" >>"$GITHUB_OUTPUT"
    - id: cache
      if: steps.source.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/callsheet
        key: ${{ steps.source.outputs.key }}
    - name: Build Callsheet
      if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From its own folder, so that the project's choice of Rust toolchain does not apply.
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path . --root "$RUNNER_TEMP/callsheet"
    # Saved now, because a job that finds a fault saves no cache at its end.
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/callsheet
        key: ${{ steps.source.outputs.key }}
    # Before the check, so that a job that fails has its summary too.
    - name: Summarise the claims
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/summary"
    - name: Check
      shell: bash
      # Inputs reach the shell as variables, so that none is read as code.
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check"
