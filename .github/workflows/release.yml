# Makes a release of six6-bot from a tag such as v1.2.3. See CONTRIBUTING.md.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

concurrency:
  group: release
  cancel-in-progress: false

jobs:
  build:
    name: build
    # Forks and copies get this file and the tags, but no variables, so they release nothing.
    if: vars.SIX6_RELEASES == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read # check out the code
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Check the tag, and take its notes from the changelog
        run: mkdir dist && .ci/release-notes "$GITHUB_REF_NAME" >dist/notes.md
      - name: Build the wheel
        run: python3 -m pip wheel --quiet --no-deps --wheel-dir dist .
      - name: Install the wheel, and run it
        run: .ci/installs dist/*.whl
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: release
          path: dist
          retention-days: 7
          overwrite: true

  # A job of its own, so that no library's code runs beside a token that can write.
  publish:
    name: publish
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # make the release, and move the major tag
      actions: read # download the wheel
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # every tag, to tell whether this one is the newest
          persist-credentials: false
      - name: Download the wheel and the notes
        run: gh run download "$GITHUB_RUN_ID" --repo "$GITHUB_REPOSITORY" --pattern release --dir dist
      - name: Make the release, and move the major tag
        run: .ci/release-publish "$GITHUB_REF_NAME" dist/release
