name: checkout
description: Stands in for actions/checkout. It clones over HTTP, and leaves no credentials behind.
inputs:
  ref:
    description: The branch.
    default: ""
  fetch-depth:
    description: 0 is all of history.
    default: "1"
  filter:
    description: Makes a partial clone.
    default: ""
  persist-credentials:
    description: Only `false` is rehearsed.
    default: "true"
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        DEPTH: ${{ inputs.fetch-depth }}
        FILTER: ${{ inputs.filter }}
        PERSIST: ${{ inputs.persist-credentials }}
        TOKEN: ${{ github.token }}
      run: |
        test "$PERSIST" = false
        if [ "$DEPTH" = 0 ]; then DEPTH=; fi
        git -c "http.extraHeader=Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)" \
          clone --quiet ${REF:+--branch="$REF"} ${DEPTH:+--depth="$DEPTH"} ${FILTER:+--filter="$FILTER"} \
          "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_WORKSPACE"
