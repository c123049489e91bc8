"""Learns a project's judgement from its past issues. Nothing learned is stored: a run that needs it learns it anew."""
