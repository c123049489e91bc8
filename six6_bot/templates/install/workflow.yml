# Written by six6-bot VERSION. Keep this line: `six6 install` needs it to update the file and keep your changes.
# The name must start with "six6", which is how the bot tells its own runs from the project's CI.
name: six6

on:
  schedule:
    - cron: "17 * * * *"
    - cron: "29 6 * * *" # checks health, and keeps the dashboard
  issue_comment: # zizmor: ignore[dangerous-triggers] only the default branch is checked out, and no event text is used
    types: [created, edited]
  issues:
    types: [opened, labeled, unlabeled, closed]
  workflow_dispatch:
    inputs:
      prove:
        description: "Prove the set-up: try each write and undo it, in place of a run"
        type: boolean
        default: false

permissions: {}

jobs:
  run:
    name: six6
    # A skipped job costs no minutes. A stranger starts none, but a private member can look like a contributor.
    if: >-
      !github.event.issue || (github.event.sender.type != 'Bot' && (
        (github.event.action == 'closed' && (
          contains(github.event.issue.labels.*.name, 'needs-decision') ||
          contains(github.event.issue.labels.*.name, 'idea')
        )) || github.event.label.name == 'needs-decision' || (
          (github.event_name == 'issue_comment' || github.event.action == 'opened') &&
          (github.event.comment.author_association || github.event.issue.author_association) != 'NONE' &&
          !startsWith(github.event.comment.author_association || github.event.issue.author_association, 'FIRST') && (
            contains(github.event.comment.body, '/six6') || contains(github.event.comment.body, '@six6') ||
            contains(github.event.issue.body, '/six6') || contains(github.event.issue.body, '@six6') ||
            startsWith(github.event.comment.body, 'six6') || startsWith(github.event.issue.body, 'six6') ||
            contains(github.event.issue.title, 'six6') ||
            contains(github.event.issue.labels.*.name, 'six6') ||
            contains(github.event.issue.labels.*.name, 'six6-status') ||
            contains(github.event.issue.labels.*.name, 'needs-decision') ||
            contains(github.event.issue.labels.*.name, 'idea')
          )
        )
      ))
    runs-on: ${{ vars.SIX6_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 12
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
        uses: OWNER/six6-bot@COMMIT
        with:
          command: ${{ inputs.prove && 'doctor --prove' || github.event.schedule == '29 6 * * *' && 'monitor' || 'run' }}
          dashboard: ${{ github.event.schedule == '29 6 * * *' || github.event_name == 'workflow_dispatch' }}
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
