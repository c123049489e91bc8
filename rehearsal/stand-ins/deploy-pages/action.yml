name: deploy-pages
description: Stands in for actions/deploy-pages. It renames the uploaded site, so that the test can see it was deployed.
runs:
  using: composite
  steps:
    - shell: bash
      run: mv "$REHEARSAL_ARTIFACTS/github-pages" "$REHEARSAL_ARTIFACTS/published"
