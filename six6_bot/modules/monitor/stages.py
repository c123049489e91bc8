"""Says when a stage has long had input and made nothing of it."""

from collections.abc import Iterator

from six6_bot.protocol.errors import Notice
from six6_bot.store.disk import Store
from six6_bot.store.files import MEDITATION, SEEDS
from six6_bot.text.phrases import count, day

_BARREN_DAYS = 30
_BARREN_SEEDS = 10
_OVERDUE_DAYS = 3


def stage_notices(store: Store, *, has_model: bool) -> Iterator[Notice]:
    """Rules alone may well keep nothing for a month, so that goes in the health file and not in the brief."""
    meditation = MEDITATION.view(store)
    if len(meditation.due) >= _OVERDUE_DAYS:
        message = f"Meditation is {count(len(meditation.due), 'day')} behind, since {day(meditation.due[0])}"
        yield Notice("days due", "warn", message, "It catches up as the model and its budget allow.")
    if meditation.barren >= _BARREN_DAYS:
        remedy = "Try another model for it." if has_model else "Add a model, or tell it things with `/six6 remember`."
        message = f"Meditation is barren: {meditation.barren} days with activity have left no fact"
        yield Notice("barren memory", "warn" if has_model else "note", message, remedy)
    ended = [seed for seed in SEEDS.view(store) if seed.growth and seed.status != "active"][-_BARREN_SEEDS:]
    if len(ended) == _BARREN_SEEDS and all(seed.status == "composted" for seed in ended):
        message = f"Topic-lab is barren: its last {_BARREN_SEEDS} seeds were all composted"
        remedy = "Water the ones you like with `/six6 water`, or raise `ideas.start` or `ideas.grace`."
        yield Notice(
            "barren ideas", "note" if all(seed.origin == "model" for seed in ended) else "warn", message, remedy
        )
