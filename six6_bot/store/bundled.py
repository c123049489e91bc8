"""Finds the folders that ship with the code: `prompts`, `protocol`, `skills` and `state`."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def bundled(folder: str) -> Path:
    """Returns where a folder is: inside the package when installed from a wheel, and beside it in a clone."""
    in_wheel = _PACKAGE / "bundled" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder
