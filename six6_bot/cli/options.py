"""The options that commands share, and the two ways in which they print."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from six6_bot.text.inert import printable

BaseDir = Annotated[
    Path | None, typer.Option(help="The mind's folder. Default: SIX6_BASE_DIR, else .six6 in the checkout.")
]
Live = Annotated[
    bool, typer.Option("--live", help="Use the branch six6-state and GitHub's Issues, not the local mind.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]


def say(text: str) -> None:
    print(printable(text.rstrip("\n")))


def aside(text: str) -> None:
    print(printable(text), file=sys.stderr)


def say_json(data: object) -> None:
    # An escape reads back as the same text, and keeps a workflow command out of an Actions log.
    print(json.dumps(data).replace("##[", "#\\u0023["))
