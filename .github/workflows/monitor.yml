# A daily run that keeps the health check going even if the other workflows are disabled.
# The name must start with "six6", which is how the bot tells its own runs from the project's CI.
name: six6 monitor

on:
  schedule:
    - cron: "37 8 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  run:
    name: monitor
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
      - id: six6
        uses: ./ # zizmor: ignore[self-repository] actionlint and act do not know the newer form
        with:
          command: monitor
          dashboard: true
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
      - if: ${{ !cancelled() && steps.six6.outputs.dashboard }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: six6-dashboard
          path: ${{ steps.six6.outputs.dashboard }}
          retention-days: 7
