name: Save
description: Stands in for actions/cache/save, with the folder $CACHE as the cache
inputs:
  path: { description: The folder to save }
  key: { description: Its name in the cache }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: mkdir -p "$CACHE" && cp -a "$FOLDER" "$CACHE/$KEY"
