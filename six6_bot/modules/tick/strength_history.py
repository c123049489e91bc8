"""Records each change in a thought's strength, since `subconscious.json` holds only the present."""

from datetime import datetime, timedelta

from six6_bot.protocol.subconscious import SHELVES, Change, Entry, Subconscious
from six6_bot.rules.importance import SEVERE
from six6_bot.store.disk import Store
from six6_bot.store.files import course_of
from six6_bot.text.excerpt import shorten

_LONGEST_SUMMARY = 160
_REMEMBERED_FOR = timedelta(days=21)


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


def faded(store: Store, subconscious: Subconscious, now: datetime) -> list[Entry]:
    """Returns the models' recent thoughts that are held no longer, the latest last, so that none is had again as new.

    The record lacks their importance. They count as severe, so only a grave thought outweighs one.
    """
    since = now - _REMEMBERED_FOR
    held = {str(entry.id) for entry in subconscious.all_entries()}
    entries = {}
    for month in sorted({f"{since:%Y-%m}", f"{now:%Y-%m}"}):
        for change in course_of(month).view(store):
            if change.origin == "model" and change.at >= since and change.id not in held:
                anchors = sorted({piece.subject for piece in change.evidence})
                entries[change.id] = Entry(
                    id=change.id, summary=change.summary, origin="model", importance=SEVERE, anchors=anchors
                )
    return list(entries.values())


def _snapshot(subconscious: Subconscious, now: datetime) -> list[Change]:
    """Returns a full record of each entry as it is now."""
    records = []
    for shelf in SHELVES:
        for entry in subconscious.shelf(shelf):
            records.append(Change.of(entry, shelf, now, shorten(entry.summary, _LONGEST_SUMMARY)))
    return records
