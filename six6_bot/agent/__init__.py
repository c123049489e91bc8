"""Personas, the one bounded model loop, and its budget."""
