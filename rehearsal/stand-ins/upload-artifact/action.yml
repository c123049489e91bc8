name: upload-artifact
description: Stands in for actions/upload-artifact. It copies a file, or what a folder holds, to where the test looks.
inputs:
  name:
    description: The artifact's name.
    required: true
  path:
    description: One file or folder.
    required: true
  retention-days:
    description: Not used.
    default: "0"
  overwrite:
    description: Not used.
    default: "false"
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.path }}
      run: |
        mkdir "$REHEARSAL_ARTIFACTS/$NAME"
        if [ -d "$SOURCE" ]; then SOURCE=$SOURCE/.; fi
        cp -R "$SOURCE" "$REHEARSAL_ARTIFACTS/$NAME/"
