"""The options that commands share."""

from pathlib import Path
from typing import Annotated

import typer

BaseDir = Annotated[
    Path | None, typer.Option(help="The mind's folder. Default: SIX6_BASE_DIR, else .six6 in the checkout.")
]
Live = Annotated[
    bool, typer.Option("--live", help="Use the branch six6-state and GitHub's Issues, not the local mind.")
]
Yes = Annotated[bool, typer.Option("--yes", help="With --live in a public repository, publish without asking.")]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="Read this in place of .github/six6.yml.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
