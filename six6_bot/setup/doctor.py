"""`six6 doctor`: checks the set-up and the state without thinking or posting."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime

from six6_bot.modules import monitor
from six6_bot.modules.monitor.checks import size_notices, state_notices
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.health import Health
from six6_bot.protocol.jobs import JOBS
from six6_bot.protocol.settings import Settings
from six6_bot.runtime.recovery import find_damage
from six6_bot.store.disk import Store
from six6_bot.store.files import FORMAT_FILE, HEALTH

_CHECKED_ONLY_BY_RUNS = {"model", "rules", *(job.name for job in JOBS if job.runs)}
"""The checks whose results are carried over from the last run."""


def check_health(
    store: Store, settings: Settings, setup_notices: Sequence[Notice], models: list[str], now: datetime
) -> Health:
    """Returns the mind's health, and stages it as `data/health.json`.

    A damaged health file is not replaced, because a run must first set it aside.
    """
    is_readable = not HEALTH.damage(store)
    health = HEALTH.load(store) if is_readable else Health()
    carried_over = [check for check in health.own_checks() if check.name in _CHECKED_ONLY_BY_RUNS]
    setup_by_text = {str(notice): notice for notice in setup_notices}  # Several checks can meet the same fault.
    notices = [
        *setup_by_text.values(),
        *_machine_notices(),
        *_state_notices(store, settings, now, has_model=bool(models)),
    ]
    checks = [monitor.as_check(notice) for notice in notices]
    monitor.update(health, checks + carried_over, models, set(), now)
    store.rollback()  # An earlier format stays as it is until a run.
    if is_readable:
        HEALTH.save(store, health)
    return health


def _machine_notices() -> Iterator[Notice]:
    """Checks for the programs that the bot needs."""
    if not shutil.which("git"):
        yield Notice("git", "warn", "git is not installed", "Install it to read commits and to use --live.")
    with closing(sqlite3.connect(":memory:")) as database:
        [has_fts5] = database.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()
    if not has_fts5:
        yield Notice("search", "error", "This Python's SQLite has no FTS5", "Use a build from python.org or uv.")


def _state_notices(store: Store, settings: Settings, now: datetime, *, has_model: bool) -> Iterator[Notice]:
    """Checks the state files. A check that needs a damaged file is left out."""
    if not store.exists(FORMAT_FILE.name):
        yield Notice("state", "info", "This mind has not been started", "`six6 run` starts it.")
    for damage in find_damage(store):
        remedy = "Mend it, or let the next run set it aside in deadletter/." if damage.can_be_set_aside else ""
        yield Notice("state", "error", str(damage), remedy)
    yield from state_notices(store, settings, now, has_model=has_model)
    yield from size_notices(store)
