# The hourly run.
# The name must start with "six6", which is how the bot tells its own runs from the project's CI.
name: six6 tick

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
    inputs:
      prove:
        description: "Prove the set-up: try each write and undo it, in place of a run"
        type: boolean
        default: false

permissions: {}

jobs:
  run:
    name: tick
    runs-on: ${{ vars.SIX6_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 12
    # One group for all four workflows. GitHub may cancel a queued run, and the next one catches up.
    concurrency:
      group: six6
      cancel-in-progress: false
    permissions:
      contents: write # push six6-state, and the branch of an approved pull request
      issues: write # ask, and act on answers
      actions: write # read CI; after a yes, re-run it or start a listed workflow
      pull-requests: write # read and answer them; after a yes, ask for a review or open a draft
      checks: read # see whether a pull request's checks pass
      statuses: read # the same, for CI outside Actions
      discussions: read # read unanswered questions
      security-events: read # read code scanning alerts
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          filter: blob:none
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint and act do not know the newer form
        with:
          command: ${{ inputs.prove && 'doctor --prove' || 'run' }}
          can-rerun: true
          github-token: ${{ secrets.SIX6_TOKEN || github.token }}
          app-id: ${{ vars.SIX6_APP_ID }}
          app-key: ${{ secrets.SIX6_APP_KEY }}
          llm-api-key: ${{ secrets.LLM_API_KEY }}
          llm-api-base: ${{ vars.LLM_API_BASE }}
          llm-model: ${{ vars.LLM_MODEL }}
          tavily-api-key: ${{ secrets.TAVILY_API_KEY }}
          notify: ${{ secrets.SIX6_NOTIFY }}
          secrets: ${{ secrets.SIX6_SECRETS }}
