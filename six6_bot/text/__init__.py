"""Redaction, wording, and making outside text inert."""
