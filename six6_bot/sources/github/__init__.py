"""Reads one repository on GitHub for a run: its commands, its threads, and what else it announces."""
