"""The part of the migration to format 3 that moves what waited for meditation's model and for the seed matcher.

Format 2 listed only the days on which the model had failed, as `retries`, and kept the matcher's work with each seed.
"""

from six6_bot.protocol.memory import Meditation
from six6_bot.store.disk import Store
from six6_bot.store.files import MEDITATION, SEEDS, advance_reader, reader_position

_MATCHER = "seed-matcher"


def move_queues(store: Store) -> None:
    """Stages both in their present form. The other days that were `due` had not been taken, and are found again."""
    data = MEDITATION.load(store).as_data()
    data.pop("due", None)
    data["waiting"] = data.pop("retries", {})
    MEDITATION.save(store, Meditation.model_validate(data))

    seeds = SEEDS.load(store)
    extras = [seed.growth.model_extra or {} for seed in seeds if seed.growth]
    places = [evidence.get("seq", 1) - 1 for extra in extras for evidence in extra.pop("unconfirmed", [])]
    SEEDS.save(store, seeds)
    if places:
        advance_reader(store, _MATCHER, min(reader_position(store, _MATCHER), *places))
