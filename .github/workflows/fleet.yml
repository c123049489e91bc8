# Gives many repositories a run each, once the variable SIX6_FLEET is `true`. See docs/deployment.md.
name: six6 fleet

on:
  schedule:
    - cron: "37 */3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: six6-fleet
  cancel-in-progress: false

jobs:
  plan:
    name: plan
    if: vars.SIX6_FLEET == 'true'
    runs-on: ${{ vars.SIX6_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 10
    permissions:
      contents: read # check out the code and the settings
    outputs:
      shards: ${{ steps.six6.outputs.shards }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: six6
        uses: ./ # zizmor: ignore[self-repository] actionlint and act do not know the newer form
        with:
          command: fleet plan
          app-id: ${{ vars.SIX6_APP_ID }}
          app-key: ${{ secrets.SIX6_APP_KEY }}

  run:
    name: shard ${{ matrix.shard.index }}
    needs: plan
    if: needs.plan.outputs.shards != '[]'
    runs-on: ${{ vars.SIX6_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 65
    strategy:
      fail-fast: false
      # All shards draw on one installation's rate limit, which also counts requests a minute.
      max-parallel: 4
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    permissions:
      contents: read # check out the code and the settings
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint and act do not know the newer form
        with:
          command: fleet run ${{ matrix.shard.repos }}
          app-id: ${{ vars.SIX6_APP_ID }}
          app-key: ${{ secrets.SIX6_APP_KEY }}
          llm-api-key: ${{ secrets.LLM_API_KEY }}
          llm-api-base: ${{ vars.LLM_API_BASE }}
          llm-model: ${{ vars.LLM_MODEL }}
          tavily-api-key: ${{ secrets.TAVILY_API_KEY }}
          notify: ${{ secrets.SIX6_NOTIFY }}
          secrets: ${{ secrets.SIX6_SECRETS }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: six6-fleet-${{ matrix.shard.index }}
          path: ${{ runner.temp }}/six6/fleet
          retention-days: 1
          overwrite: true

  brief:
    name: brief
    needs: [plan, run]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ${{ vars.SIX6_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 10
    permissions:
      contents: read # check out the code
      actions: read # download the shards' results
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Collect the results
        continue-on-error: true # the brief names each repository that has none
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh run download "$GITHUB_RUN_ID" --repo "$GITHUB_REPOSITORY" --pattern 'six6-fleet-*' --dir "$RUNNER_TEMP/six6/fleet"
      - uses: ./ # zizmor: ignore[self-repository] actionlint and act do not know the newer form
        env:
          SIX6_SHARDS: ${{ needs.plan.outputs.shards }}
        with:
          command: fleet brief
