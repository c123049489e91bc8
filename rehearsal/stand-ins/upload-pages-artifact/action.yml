name: upload-pages-artifact
description: Stands in for actions/upload-pages-artifact. It copies the site's folder to where the test looks.
inputs:
  path:
    description: The site's folder.
    default: _site/
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SOURCE: ${{ inputs.path }}
      run: cp -R "$SOURCE" "$REHEARSAL_ARTIFACTS/github-pages"
