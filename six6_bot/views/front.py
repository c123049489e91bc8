"""Puts the entries of the brief and the stored record of the front together."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.health import Check
from six6_bot.store.disk import Store
from six6_bot.views.brief_entries import Entry, brief_entries
from six6_bot.views.front_file import FRONT, FRONT_HISTORY, Front, Settled, Showing
from six6_bot.views.rotation import KNOBS, Rotation, rotate


@dataclass(frozen=True)
class Layout:
    """What stands where at one moment."""

    entries: dict[str, Entry]
    rotation: Rotation
    stored: Front
    room: int
    """The lines that health warnings leave on the front."""


def lay_out(store: Store, now: datetime, checks: list[Check]) -> Layout:
    """Rotates the stored front up to `now`. With no record there was no earlier brief, so nothing counts as new."""
    entries = brief_entries(store, now)
    stored = FRONT.view(store)
    warnings = sum(check.status != "ok" for check in checks)
    room = KNOBS.lines - min(warnings, KNOBS.most_warnings)
    candidates = [entry.candidate for entry in entries.values() if not entry.is_fold_only]
    rotation = rotate(candidates, stored.places, now, room)
    if not store.exists(FRONT.name):
        for place in rotation.places.values():
            place.news_at = None
    return Layout(entries, rotation, stored, room)


def settled_since(store: Store, since: datetime) -> list[Settled]:
    """Returns what stood on the front and was dealt with since then, newest first, unless it is in the brief again."""
    front = FRONT.view(store)
    back_again = {key for key, place in front.places.items() if place.version}
    return [each for each in reversed(front.settled) if each.at > since and each.key not in back_again]


def showings(store: Store) -> list[Showing]:
    """Returns when each line stood on the front and with what words, oldest first. The present ones have no end."""
    places = FRONT.view(store).places.values()
    present = [place.showing for place in places if place.showing and place.showing.until is None]
    return sorted([*FRONT_HISTORY.view(store), *present], key=lambda showing: showing.since)
