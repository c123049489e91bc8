"""The commands, each in the file of its name. The docstring of a command's function is its help."""
