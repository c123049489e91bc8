## six6-bot's settings. All are optional: see docs/settings.md in six6-bot, and check with `six6 validate`.

## What the project is for, in a sentence or two. A model judges what matters by it.
# about: A small, fast Markdown parser with no dependencies.

## Who questions are assigned to. They also get the weekly comment. An organisation should set this.
# deciders: [login]

## Where the day begins and ends.
# timezone: Europe/Berlin

## Ordinary accounts that programs use. Their comments answer nobody.
# bots: [login]

# rules:
#   severe_labels: [crash, regression]  # your labels for a severe report
#   disabled: [revert, todo]            # rules to switch off

## For a first week with no Issue but the one that holds the brief. The default is 3 a week.
# attention:
#   issues_per_week: 0
# status:
#   issue: true
