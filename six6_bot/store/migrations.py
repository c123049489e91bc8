"""Brings the state of an earlier release up to this format.

A change that an earlier release's state does not already fit raises `FORMAT`, adds its step here, and adds a state of
the new format to `tests/released/`.
"""

from collections.abc import Callable

from six6_bot.protocol import base
from six6_bot.protocol.errors import Six6Error
from six6_bot.store.disk import Store
from six6_bot.store.files import FORMAT_FILE

STEPS: dict[int, Callable[[Store], None]] = {}
"""The migration steps, by the format that each starts from. Format 1 is the first, so none is needed yet."""


def migrate(store: Store) -> int | None:
    """Stages every step that is due, to be committed as one. Returns the state's old format, if a step was due."""
    if FORMAT_FILE.damage(store) or not store.exists(FORMAT_FILE.name):
        return None
    record = FORMAT_FILE.view(store)
    old_format = record.format
    if old_format > base.FORMAT:
        raise Six6Error(
            f"This state has format {old_format}, and this six6-bot reads up to {base.FORMAT}. It was left untouched",
            "Upgrade six6-bot.",
        )
    for version in range(old_format, base.FORMAT):
        STEPS[version](store)
        FORMAT_FILE.save(store, record.model_copy(update={"format": version + 1}))
    return old_format if old_format < base.FORMAT else None
