"""Reads what happens outside (GitHub, git, calendars, feeds and commands) and turns it into signals."""
