"""The commands. The docstring of a command's function is its help."""
