"""Prints for the commands. Text may quote strangers, so nothing that could steer a terminal gets through."""

import json
import sys
from pathlib import Path

from six6_bot.text.inert import printable


def print_text(text: str) -> None:
    """Prints to standard output, ending with one line break."""
    print(printable(text.rstrip("\n")))


def print_json(data: object) -> None:
    """Prints one line of JSON to standard output."""
    # An escape reads back as the same text, and keeps a workflow command out of an Actions log.
    print(json.dumps(data).replace("##[", "#\\u0023["))


def print_to_stderr(text: str) -> None:
    """Prints what is not the command's result, such as its progress."""
    print(printable(text), file=sys.stderr)


def print_message(message: str) -> None:
    """Prints a warning or an error to standard error, after the program's name."""
    print_to_stderr(f"six6: {message}")


def display_path(path: Path) -> str:
    """Returns a path relative to the current folder if it is below that, or else in full."""
    path = path.absolute()
    if path.is_relative_to(Path.cwd()):
        return str(path.relative_to(Path.cwd()))
    return str(path)
