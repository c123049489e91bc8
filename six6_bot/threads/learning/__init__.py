"""Learns a project's judgement from its catalogue. Nothing learned is stored: a run that needs it learns it anew."""
