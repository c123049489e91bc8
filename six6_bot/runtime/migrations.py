"""Brings the state of an earlier release up to this format.

The first change after a release that the release could not read raises `FORMAT`, and adds a step here. Further changes
add to that step until the next release, which records its state in `tests/released/`.
"""

from collections.abc import Callable

from six6_bot.protocol import base
from six6_bot.protocol.errors import Six6Error
from six6_bot.store.disk import Store
from six6_bot.store.files import FINDINGS, FORMAT_FILE


def _from_format_1(store: Store) -> None:
    """Has the rules look at everything again.

    Format 2 adds kinds of signal, rules and files, and reads every record of format 1 as it is. So signals, questions
    and writes keep their ids and markers. A damaged file is left for recovery, which comes next.
    """
    if store.exists(FINDINGS.name) and not FINDINGS.damage(store):
        findings = FINDINGS.load(store)
        findings.basis = ""
        FINDINGS.save(store, findings)


def _from_format_2(store: Store) -> None:
    from six6_bot.runtime.format_3 import from_format_2  # A state needs it once, so no other run imports it.

    from_format_2(store)


STEPS: dict[int, Callable[[Store], None]] = {1: _from_format_1, 2: _from_format_2}
"""The migration steps, by the format that each starts from."""


def migrate(store: Store) -> int | None:
    """Stages every step that is due, to be committed as one. Returns the state's old format, if a step was due."""
    if FORMAT_FILE.damage(store) or not store.exists(FORMAT_FILE.name):
        return None
    record = FORMAT_FILE.view(store)
    old_format = record.format
    if old_format > base.FORMAT:
        raise Six6Error(
            f"This state has format {old_format}, and this six6-bot reads up to {base.FORMAT}. It was left untouched",
            "Upgrade six6-bot, in every workflow and on every machine that uses this state.",
        )
    for version in range(old_format, base.FORMAT):
        STEPS[version](store)
        FORMAT_FILE.save(store, record.model_copy(update={"format": version + 1}))
    return old_format if old_format < base.FORMAT else None
