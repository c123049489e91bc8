"""The state folder: atomic writes, typed files and the signal log."""
