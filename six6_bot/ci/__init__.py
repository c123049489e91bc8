"""Continuous integration: workflow runs, their jobs, their logs and their flakes."""
