# Passes its inputs to the action. `.ci/action` runs it.
name: Action

on:
  workflow_dispatch:
    inputs:
      path: { type: string }
      strict: { type: string }
      since: { type: string }
      wheel: { type: string }
      program: { type: string }

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          path: ${{ inputs.path }}
          strict: ${{ inputs.strict }}
          since: ${{ inputs.since }}
          wheel: ${{ inputs.wheel }}
          program: ${{ inputs.program }}
