"""`six6 doctor`: checks the set-up and the state without thinking or posting."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime

from six6_bot.modules import monitor
from six6_bot.modules.monitor import limits
from six6_bot.modules.monitor.stages import stage_notices
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.health import Check, Health
from six6_bot.protocol.settings import Settings
from six6_bot.runtime.recovery import validate
from six6_bot.store.disk import Store
from six6_bot.store.files import FORMAT_FILE, HEALTH, MEDITATION, MODEL_STATE, OUTBOX

# What only a run can learn is carried over from the last one.
_LEARNED_BY_RUNS = {"model", "senses", "tick", "autoloop", "memory", "meditation", "daydream", "topic-lab"}


def examine(store: Store, settings: Settings, known: Sequence[Notice], models: list[str], now: datetime) -> Health:
    """Stages the new `data/health.json`, unless the old one is damaged and must first be set aside by a run."""
    readable = not HEALTH.damage(store)
    health = HEALTH.load(store) if readable else Health()
    carried = [check for check in health.own_checks() if check.name in _LEARNED_BY_RUNS]
    notices = [*known, *_examine(store), *monitor.state_notices(store, OUTBOX.load(store))]
    if not MEDITATION.damage(store):
        notices += stage_notices(store, has_model=bool(models))
    notices += (
        [*limits.budget_notices(store, settings, now), *limits.size_notices(store)]
        if not MODEL_STATE.damage(store)
        else []
    )
    checks: list[Check] = [*map(monitor.as_check, notices), *carried]
    monitor.update(health, settings, checks, models, set(), now)
    if readable:
        HEALTH.save(store, health)
    return health


def _examine(store: Store) -> Iterator[Notice]:
    if not shutil.which("git"):
        yield Notice("git", "warn", "git is not installed", "Install it to read commits and to use --live.")
    with closing(sqlite3.connect(":memory:")) as database:
        if not database.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
            yield Notice("search", "error", "This Python's SQLite has no FTS5", "Use a build from python.org or uv.")
    if not store.exists(FORMAT_FILE.name):
        yield Notice("state", "info", "This mind has not been started", "`six6 run` starts it.")
    for damage in validate(store):
        yield Notice("state", "error", str(damage), "Mend it, or let the next run set it aside in deadletter/.")
