# Dependabot opens a pull request when six6-bot, or another action in your workflows, has a new release.
version: 2
updates:
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
