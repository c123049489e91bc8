name: setup-uv
description: Stands in for astral-sh/setup-uv. It points uv at the wheels that were downloaded beforehand.
inputs:
  enable-cache:
    description: Not used.
    default: auto
  working-directory:
    description: Must exist.
    default: .
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.working-directory }}
      run: |
        test -d "$FOLDER"
        printf 'offline = true\nno-index = true\nfind-links = ["%s"]\n' "$REHEARSAL_KIT/wheels" >"$RUNNER_TEMP/uv.toml"
        echo "UV_CONFIG_FILE=$RUNNER_TEMP/uv.toml" >>"$GITHUB_ENV"
