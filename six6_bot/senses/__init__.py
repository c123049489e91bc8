"""The world in, as signals."""
