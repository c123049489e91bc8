"""`six6 install`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir
from six6_bot.cli.output import print_text
from six6_bot.protocol.errors import UsageError
from six6_bot.setup.installation.files import (
    WORKFLOW_FILE,
    existing_name,
    has_dependabot_for_actions,
    install_files,
    install_skill,
)
from six6_bot.setup.installation.pin import Pin, choose_pin
from six6_bot.setup.installation.update import plan_update
from six6_bot.store.branch.git import Git
from six6_bot.text.templates import render


def install(
    source: Annotated[
        str, typer.Option("--from", metavar="OWNER/REPO@REF", help="Default: where this copy was installed from.")
    ] = "",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Update an older workflow without asking.")] = False,
    dependabot: Annotated[bool, typer.Option("--dependabot", help="Have Dependabot propose each release.")] = False,
    skill: Annotated[
        bool,
        typer.Option("--skill", help="Add only the skill for coding agents. With --from or --dependabot, the bot too."),
    ] = False,
    base_dir: BaseDir = None,
) -> None:
    """Add the bot to this repository, or offer to update its workflow. Your settings are never overwritten."""
    environment = Environment(base_dir)
    if not environment.in_checkout:
        raise UsageError("This folder is not a git checkout", "Run it in a clone of the repository that gets the bot.")
    root = environment.root
    old_workflow = existing_name(root, WORKFLOW_FILE)
    if skill:
        _add_skill(root)
        wants_update = yes and old_workflow
        if not (source or dependabot or wants_update):
            return
    pin = choose_pin(source, environment.variables)
    files = [file for file in install_files(root, pin, with_dependabot=dependabot) if file.name != old_workflow]
    print_text(
        render(
            "install/written",
            files=files,
            is_first_install=not old_workflow,
            asked_for_dependabot=dependabot,
            has_dependabot=has_dependabot_for_actions(root),
        )
    )
    if old_workflow:
        _offer_update(environment.git, old_workflow, pin, is_agreed=yes)


def _add_skill(root: Path) -> None:
    file = install_skill(root)
    path = root / file.name
    is_current = path.is_file() and path.read_text(encoding="utf-8", errors="replace") == file.text
    print_text(render("install/skill", file=file, is_current=is_current))


def _offer_update(git: Git, name: str, pin: Pin, *, is_agreed: bool) -> None:
    """Shows how the workflow would change, and changes it if the user agrees. A script is never left waiting."""
    try:
        update = plan_update(git, name, pin)
    except UsageError as error:
        if is_agreed:
            raise
        print_text(f"Kept {name} as it is. {error}")
        return
    print_text(render("install/offer", name=name, update=update))
    if not update.changes:
        return
    is_agreed = is_agreed or (sys.stdin.isatty() and typer.confirm("Make these changes?"))
    if is_agreed:
        update.apply()
    print_text(render("install/outcome", name=name, update=update, pin=pin, was_applied=is_agreed))
