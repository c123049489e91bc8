"""Records each change in a thought's strength, since `subconscious.json` holds only the present."""

from datetime import datetime

from six6_bot.protocol.subconscious import SHELVES, Change, Subconscious
from six6_bot.store.disk import Store
from six6_bot.store.files import course_of
from six6_bot.text.excerpt import shorten

_LONGEST_SUMMARY = 160


def record(store: Store, before: Subconscious, after: Subconscious, now: datetime) -> None:
    """Appends the differences between two states of the subconscious to this month's file.

    A thought is written in full when it is new, reworded or moved. Otherwise only its strength is, with 0 for gone.
    """
    unmatched = {old.id: old for old in _snapshot(before, now)}
    changes = []
    for new in _snapshot(after, now):
        old = unmatched.pop(new.id, None)
        if old is None or old.summary != new.summary or old.shelf != new.shelf:
            changes.append(new)
        elif old.strength != new.strength:
            changes.append(Change(at=now, id=new.id, strength=new.strength))
    for removed_id in unmatched:
        changes.append(Change(at=now, id=removed_id, strength=0))
    course_of(f"{now:%Y-%m}").append(store, *changes)


def _snapshot(subconscious: Subconscious, now: datetime) -> list[Change]:
    """Returns a full record of each entry as it is now."""
    records = []
    for shelf in SHELVES:
        for entry in subconscious.shelf(shelf):
            records.append(Change.of(entry, shelf, now, shorten(entry.summary, _LONGEST_SUMMARY)))
    return records
