"""Asks before words or files from a terminal go into a state that anyone can read."""

import sys

import typer

from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.errors import Six6Error, UsageError
from six6_bot.store.branch.backends import BRANCH

_REMEDY = "Add --yes to publish all the same, or leave out --live to use the mind on this machine."


def confirm_publishing(wiring: Wiring, what: str, *, yes: bool, can_ask: bool = True) -> bool:
    """Raises unless `what` stays private or may be published. Returns whether there was a yes."""
    environment = wiring.environment
    if yes:
        return True
    exposure = _exposure(wiring) if environment.live else ""
    if not exposure:
        return False
    warning = f"{exposure}, so anyone could read {what} on the branch {BRANCH}, for good"
    if not can_ask or not sys.stdin.isatty():
        raise UsageError(f"{warning}. Nothing was stored", _REMEDY)
    return typer.confirm(f"{warning}. Go on?", abort=True, err=True)


def _exposure(wiring: Wiring) -> str:
    """Returns why the state counts as public, or "" if GitHub says that its repository is private."""
    environment = wiring.environment
    repo = environment.repo
    unknown = f"{repo or 'The repository'} may be public"
    if not repo or not environment.has_credentials:
        return f"{unknown} (GitHub cannot be asked without {'GITHUB_TOKEN' if repo else 'GITHUB_REPOSITORY'})"
    try:
        is_private = wiring.forge.repository(repo).private
    except Six6Error:
        return f"{unknown} (GitHub did not say)"
    return "" if is_private else f"{repo} is public"
