"""A background mind for a GitHub repository."""

__version__ = "0.3.0"
