# six6-bot's settings. All are optional: see docs/settings.md in six6-bot, and check with `six6 validate`.

# Who questions are assigned to. They also get the weekly comment. An organisation should set this.
# deciders: [login]

# timezone: Europe/Berlin

# For a first week with no Issue but the one that holds the brief.
# attention:
#   issues_per_week: 0
# status:
#   issue: true
