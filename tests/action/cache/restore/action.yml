name: Restore
description: Stands in for actions/cache/restore, with the folder $CACHE as the cache
inputs:
  path: { description: The folder to restore }
  key: { description: Its name in the cache }
outputs:
  cache-hit:
    description: Whether it was there
    value: ${{ steps.restore.outputs.hit }}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: |
        if [ -d "$CACHE/$KEY" ]; then
          cp -a "$CACHE/$KEY" "$FOLDER"
          echo hit=true >>"$GITHUB_OUTPUT"
        fi
