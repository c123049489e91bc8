"""Reads what a post says and does, from its text alone. It is worked out once, as a thread comes in."""
