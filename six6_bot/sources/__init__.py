"""Reads what happens outside: GitHub, git, notes, calendars, feeds and commands."""
