"""The part of the migration to format 3 that concerns the brief.

A line keeps when it changed and how it stood on the front. Format 2 also counted its turns there, and kept a model's
weights and wordings for the lines, which answer another question than the one that the model is asked now.
"""

from six6_bot.store.disk import Store
from six6_bot.views.front_file import FRONT


def drop_turns_and_edits(store: Store) -> None:
    """Stages the front's record. A damaged file is left for recovery, which comes next."""
    store.delete("data/edits.json")
    if store.exists(FRONT.name) and not FRONT.damage(store):
        front = FRONT.load(store)
        for place in front.places.values():
            for name in ("on_since", "running_since", "left_at", "turns", "next_turn_at", "rests", "barred_until"):
                (place.model_extra or {}).pop(name, None)
        FRONT.save(store, front)
