"""The ports, implemented: GitHub, the local tracker, the model and git."""
