"""The state folder: atomic writes, typed files and the journal."""
