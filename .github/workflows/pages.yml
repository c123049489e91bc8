# Publishes the dashboard, once the variable SIX6_PAGES is `public`. Pages is public even from a private repository.
name: six6 pages

on:
  schedule:
    - cron: "47 6 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  publish:
    name: pages
    if: vars.SIX6_PAGES == 'public'
    runs-on: ubuntu-latest
    timeout-minutes: 12
    concurrency:
      group: six6-pages
      cancel-in-progress: true
    environment: github-pages
    permissions:
      contents: read # read the branch six6-state
      actions: read # see when the bot last ran, since a run that finds nothing leaves no commit
      pages: write # publish
      id-token: write # prove to Pages where this comes from
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint and act do not know the newer form
        with:
          command: dashboard --output _site/index.html
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
      - uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
