"""Checks that meditation and topic-lab keep up with their input, and still make something of it."""

from collections.abc import Iterator

from six6_bot.protocol.errors import Level, Notice
from six6_bot.store.disk import Store
from six6_bot.store.files import MEDITATION, SEEDS
from six6_bot.text.phrases import count, day

_DAYS_WITHOUT_A_FACT = 30
_COMPOSTED_IN_A_ROW = 10
_OVERDUE_DAYS = 3


def progress_notices(store: Store, *, has_model: bool) -> Iterator[Notice]:
    """Yields a notice if meditation is behind, or if it or topic-lab has long produced nothing."""
    yield from _meditation_notices(store, has_model=has_model)
    yield from _topic_lab_notices(store)


def _meditation_notices(store: Store, *, has_model: bool) -> Iterator[Notice]:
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
    latest = finished[-_COMPOSTED_IN_A_ROW:]
    if len(latest) < _COMPOSTED_IN_A_ROW or any(seed.status != "composted" for seed in latest):
        return
    all_from_a_model = all(seed.origin == "model" for seed in latest)
    level: Level = "note" if all_from_a_model else "warn"
    message = f"Topic-lab is barren: its last {_COMPOSTED_IN_A_ROW} seeds were all composted"
    remedy = "Water the ones you like with `/six6 water`, or raise `ideas.start` or `ideas.grace`."
    yield Notice("barren ideas", level, message, remedy)
