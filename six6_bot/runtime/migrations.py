"""Brings the state of an earlier release up to this format.

The first change after a release that the release could not read raises `FORMAT`, and adds a step here. Further changes
add to that step until the next release, which records its state in `tests/released/`.
"""

from collections.abc import Callable

from six6_bot.protocol import base
from six6_bot.protocol.errors import Six6Error
from six6_bot.runtime.state_files import DOCUMENTS
from six6_bot.store.disk import Store
from six6_bot.store.files import FORMAT_FILE


def _from_format_1(_store: Store) -> None:
    """Format 2 only adds kinds of signal, rules and files, and reads every record of format 1 as it is."""


def _from_format_2(store: Store) -> None:
    from six6_bot.runtime.format_3 import from_format_2  # A state needs it once, so no other run imports it.

    from_format_2(store)


STEPS: dict[int, Callable[[Store], None]] = {1: _from_format_1, 2: _from_format_2}
"""The migration steps, by the format that each starts from."""


def stored_format(store: Store) -> int:
    """Returns the state's format, which is the present one if it is not known. Raises if it is newer."""
    stored = base.FORMAT if FORMAT_FILE.damage(store) else FORMAT_FILE.view(store).format
    if stored > base.FORMAT:
        raise Six6Error(
            f"This state has format {stored}, and this six6-bot reads up to {base.FORMAT}. It was left untouched",
            "Upgrade six6-bot, in every workflow and on every machine that uses this state.",
        )
    return stored


def migrate(store: Store) -> None:
    """Stages every step that is due, to be committed as one.

    A run restores damaged documents first. For a command that only reads, the steps see them as empty.
    """
    for version in range(stored_format(store), base.FORMAT):
        damaged = {file.name: store.read_bytes(file.name) or b"" for file in DOCUMENTS if file.damage(store)}
        for name in damaged:
            store.write(name, "{}")
        STEPS[version](store)
        FORMAT_FILE.save(store, FORMAT_FILE.view(store).model_copy(update={"format": version + 1}))
        for name, content in damaged.items():
            store.write(name, content)
