"""The checks on the state, which a run and `six6 doctor` both make."""

from collections.abc import Iterator
from datetime import datetime

from six6_bot.agent.budget import SHARES, day_and_month_starts, spent
from six6_bot.agent.ledger import MODEL_STATE, USAGE
from six6_bot.protocol.errors import Level, Notice
from six6_bot.protocol.limits import STATE_FILE_BYTES
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import MEDITATION, OUTBOX, README, SEEDS, THREADS_FOLDER
from six6_bot.text.phrases import count, day

STATE_SIZE = "state size"
"""The name of the check on the state's size."""
_MOST_FILES_NAMED = 3
_WARN_AT_SHARE = 0.9
_LARGE_FILE_BYTES = 1_000_000
"""GitHub advises that a file stays under this."""
_LARGE_STATE_BYTES = 200_000_000
_DAYS_WITHOUT_A_FACT = 30
_COMPOSTED_IN_A_ROW = 10
_OVERDUE_DAYS = 3


def state_notices(store: Store, settings: Settings, now: datetime, *, has_model: bool) -> Iterator[Notice]:
    """Makes the cheap checks. One that needs a damaged file is left out."""
    if dead_letters := store.names("deadletter/[!.]*"):
        file_list = ", ".join(dead_letters[:_MOST_FILES_NAMED])
        if len(dead_letters) > _MOST_FILES_NAMED:
            file_list += " and more"
        message = f"What could not be read or done is kept in {file_list}"
        yield Notice("dead letters", "warn", message, remedy="Look at it, then delete it.")
    for error in sorted({write.error for write in OUTBOX.view(store) if write.error and not write.settled}):
        yield Notice("outbox", "warn", error)
    if not MEDITATION.damage(store):
        yield from _meditation_notices(store, has_model=has_model)
    yield from _topic_lab_notices(store)
    if has_model and not MODEL_STATE.damage(store):
        yield from _budget_notices(store, settings, now)


def _budget_notices(store: Store, settings: Settings, now: datetime) -> Iterator[Notice]:
    """Yields a warning if this month's model budget is nearly spent, or else one of its shares."""
    limit = settings.budget.monthly_tokens
    if not limit:
        return
    _, month_start = day_and_month_starts(now, settings)
    remedy = "Rules carry on when it is gone. `budget.monthly_tokens` raises it."
    if spent(store, month_start).tokens >= _WARN_AT_SHARE * limit:
        yield Notice("monthly budget", "warn", "Over 90% of this month's model budget is spent", remedy)
        return
    for share, part in SHARES.items():
        tokens = sum(each.tokens for each in USAGE.view(store) if each.at >= month_start and each.paid_from == share)
        if tokens >= _WARN_AT_SHARE * part * limit:
            yield Notice("monthly budget", "warn", f"Over 90% of this month's budget for {share} is spent", remedy)


def size_notices(store: Store) -> Iterator[Notice]:
    """Yields a warning if a file is too large, and one if the whole state is. It has to fetch every file."""
    sizes = _file_sizes(store)
    for name, size in sizes.items():
        if size > _largest_size(name):
            message = f"{name} is larger than {_largest_size(name) // 1_000_000} MB"
            yield Notice(STATE_SIZE, "warn", message, "Move its older part to another file.")
            break
    if sum(sizes.values()) > _LARGE_STATE_BYTES:
        remedy = "Delete the oldest months of data/signals."
        yield Notice(STATE_SIZE, "warn", "The state is larger than 200 MB", remedy)


def _largest_size(name: str) -> int:
    """Returns the size at which a file gets a warning. One with no older part to move gets it only near the limit."""
    holds_only_the_present = name.endswith(".json") or name.startswith(THREADS_FOLDER) or name == README
    return STATE_FILE_BYTES // 2 if holds_only_the_present else _LARGE_FILE_BYTES


def _file_sizes(store: Store) -> dict[str, int]:
    """Returns the size in bytes of each file of the state, except the dashboard."""
    names = [name for pattern in ("*.*", "data/**", "memory/**", "deadletter/**") for name in store.names(pattern)]
    store.prefetch(names)
    paths = {name: store.root / name for name in names}
    return {name: path.stat().st_size for name, path in paths.items() if path.is_file() and path.suffix != ".html"}


def _meditation_notices(store: Store, *, has_model: bool) -> Iterator[Notice]:
    """Yields a notice if meditation is behind, or has long kept nothing."""
    meditation = MEDITATION.view(store)
    if len(meditation.waiting) >= _OVERDUE_DAYS:
        message = f"Meditation is {count(len(meditation.waiting), 'day')} behind, since {day(min(meditation.waiting))}"
        yield Notice("days due", "warn", message, remedy="It catches up as the model and its budget allow.")
    if meditation.barren >= _DAYS_WITHOUT_A_FACT:
        message = f"Meditation is barren: {meditation.barren} days with activity have left no fact"
        if has_model:
            yield Notice("barren memory", "warn", message, remedy="Try another model for it.")
        else:
            # Rules alone may well keep nothing for a month. A note goes in the health file, and not in the brief.
            remedy = "Add a model, or tell it things with `/six6 remember`."
            yield Notice("barren memory", "note", message, remedy)


def _topic_lab_notices(store: Store) -> Iterator[Notice]:
    finished = [seed for seed in SEEDS.view(store) if seed.growth and seed.status != "active"]
    latest = [seed for seed in finished if seed.growth and not seed.growth.fixed_at][-_COMPOSTED_IN_A_ROW:]
    if len(latest) < _COMPOSTED_IN_A_ROW or any(seed.status != "composted" for seed in latest):
        return
    all_from_a_model = all(seed.origin == "model" for seed in latest)
    level: Level = "note" if all_from_a_model else "warn"
    message = f"Topic-lab is barren: its last {_COMPOSTED_IN_A_ROW} seeds were all composted"
    remedy = "Water the ones you like with `/six6 water`, or raise `ideas.start` or `ideas.grace`."
    yield Notice("barren ideas", level, message, remedy)
