"""Writes down each change in a thought's strength, since `subconscious.json` holds only the present."""

from datetime import datetime

from six6_bot.protocol.subconscious import SHELVES, Change, Subconscious
from six6_bot.store.disk import Store
from six6_bot.store.files import course_of
from six6_bot.text.excerpt import shorten


def record(store: Store, before: Subconscious, after: Subconscious, now: datetime) -> None:
    was, changes = {change.id: change for change in _now(before, now)}, []
    for change in _now(after, now):
        old = was.pop(change.id, None)
        if old is None or (old.summary, old.shelf) != (change.summary, change.shelf):
            changes.append(change)
        elif old.strength != change.strength:
            changes.append(Change(at=now, id=change.id, strength=change.strength))
    changes += [Change(at=now, id=gone, strength=0) for gone in was]
    course_of(f"{now:%Y-%m}").append(store, *changes)


def _now(mind: Subconscious, now: datetime) -> list[Change]:
    return [
        Change.of(entry, shelf, now, shorten(entry.summary, 160)) for shelf in SHELVES for entry in mind.shelf(shelf)
    ]
