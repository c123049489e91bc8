"""Reads the log of a failed job of GitHub Actions, with no model."""
