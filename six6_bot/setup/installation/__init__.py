"""`six6 install`: adds the bot's files to a repository, and brings them up to date."""
