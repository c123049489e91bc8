"""Keeps the dashboard in a local mind's folder current, so that a reload shows what a command has done.

A local mind is a state that is only a folder on this machine. A live one is on the state branch, and is left alone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from six6_bot.cli.output import print_message
from six6_bot.protocol.errors import as_failure
from six6_bot.runtime.migrations import migrate
from six6_bot.store.disk import Store
from six6_bot.store.files import DASHBOARD
from six6_bot.store.last_run import noted_run

if TYPE_CHECKING:
    from six6_bot.cli.environment import Environment

_LOCAL_PAGE_TAG = b'<meta name="six6-mind" content="local">'
"""`templates/dashboard/base.html.jinja` writes it, and must do so within the first `_HEAD_BYTES`."""
_HEAD_BYTES = 500


@contextmanager
def kept_current(environment: "Environment") -> Iterator[None]:
    """Remakes the page, if there is one, after work that changes what it shows. A failure to do so is only reported."""
    path = environment.base_dir / DASHBOARD
    if environment.live or not _is_local_page(path):
        yield
        return
    before = _version(environment.store)
    try:
        yield
    finally:
        if _version(environment.store) != before:
            _remake(environment, path)


def _is_local_page(path: Path) -> bool:
    """Says whether the file is this mind's page, and not a live mind's or one that somebody brought along."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _LOCAL_PAGE_TAG in file.read(_HEAD_BYTES)


def _version(store: Store) -> object:
    """Changes with the state. Of the idle runs, only a day's first or one after a failure changes it."""
    run = noted_run(store)
    return store.commit_count, run and (run.at.date(), run.error)


def _remake(environment: "Environment", path: Path) -> None:
    from six6_bot.cli.commands.dashboard import write_page  # Most runs have no page, and need not import it.

    environment.store.rollback()  # The page must not show what the command staged and never saved.
    try:
        migrate(environment.store)  # As for any reader, this is not saved.
        write_page(environment, path)
    except Exception as error:
        print_message(f"The dashboard is not up to date. {as_failure(error)}")
