# six6-bot's settings. All are optional: see docs/settings.md in six6-bot, and check with `six6 validate`.

# Who questions are assigned to. In an organisation nobody is notified without this.
# deciders: [login]

# timezone: Europe/Berlin

# For a first week of briefs and no Issues.
# attention:
#   issues_per_week: 0
