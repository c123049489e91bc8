name: cache
description: Stands in for actions/cache. Every look-up is a miss.
inputs:
  path:
    description: Not used.
    required: true
  key:
    description: Not used.
    required: true
runs:
  using: composite
  steps:
    - shell: bash
      run: "true"
