"""A background mind for a GitHub repository."""

__version__ = "0.2.0"
