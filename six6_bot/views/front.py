"""Chooses the lines for the front of the brief.

Urgent faults, open questions and new severe reports come first. The rest go by one score: the importance, less what
the reader has seen already, plus the wait. The front need not be full: a thread with too little importance left stays
in the fold. It goes by whole days, so time alone changes the front once a day at most.
"""

from collections import Counter
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from six6_bot.protocol.health import Check
from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING
from six6_bot.rules.unanswered_report import UnansweredReport
from six6_bot.store.disk import Store
from six6_bot.views.brief_entries import Entry, brief_entries
from six6_bot.views.front_file import FRONT, FRONT_HISTORY, Place, Settled, Showing

LINES = 12
MOST_WARNINGS = 3
"""How many of those lines the bot's own health may take."""
_MOST_URGENT = 40
"""Past this it is a flood, and the rest go in the fold."""

_FULL_WAIT = 14
_POINTS_FOR_A_FULL_WAIT = 1.5
_DAYS_TO_SINK = 3
"""A line loses a point for so many days on the front, until it changes or those days are forgotten."""
_NOON = time(12)
_DAYS_REMEMBERED = 28
_LONGEST_RUN = 14


class Layout(NamedTuple):
    """What stands where at one moment. Both lists have the weightiest line first."""

    front: list[Entry]
    fold: list[Entry]
    places: dict[str, Place]
    """The record of each line, brought up to date. It does not yet have this layout's moves on or off the front."""
    room: int
    """The lines that health warnings leave on the front."""


def lay_out(store: Store, now: datetime, zone: tzinfo, checks: list[Check]) -> Layout:
    """Lays out the brief as of `now`. With no record there was no earlier brief, so nothing counts as new."""
    room = LINES - min(sum(check.status != "ok" for check in checks), MOST_WARNINGS)
    layout = arrange(brief_entries(store, now), FRONT.view(store).places, now, zone, room)
    if not store.exists(FRONT.name):
        for place in layout.places.values():
            place.news_at = None
    return layout


def arrange(entries: list[Entry], stored: dict[str, Place], now: datetime, zone: tzinfo, room: int) -> Layout:
    """Returns the front and the fold, given the record of earlier briefs. It changes none of its arguments."""
    today = now.astimezone(zone).date()
    places = {entry.key: _up_to_date(stored.get(entry.key), entry, now, zone) for entry in entries}
    lines = [entry for entry in entries if not entry.is_fold_only]
    is_crowded = sum(not entry.is_only_if_room for entry in lines) > room
    least_importance = _least_importance(lines, room)
    scores = {}
    kept_in_the_fold = []
    for entry in lines:
        place = places[entry.key]
        days = [day for day in place.days if day < today]
        is_open_fault = entry.finding.severe and entry.finding.rule == UnansweredReport.name
        # An open fault gives way only to other lines.
        leaves_once_seen = entry.leaves_once_seen and (is_crowded or not is_open_fault)
        importance = entry.importance
        if leaves_once_seen and _is_old_news(place, today, zone):
            importance = least_importance if importance >= PRESSING else 0  # What presses gets a short reminder.
        importance -= _mornings_seen_unchanged(place, days, zone) // _DAYS_TO_SINK
        scores[entry] = importance + _points_for_waiting(entry, today, zone)
        has_run_too_long = (leaves_once_seen or is_crowded) and _has_run_too_long(days, today)
        if not entry.is_pinned and (has_run_too_long or (leaves_once_seen and importance < least_importance)):
            kept_in_the_fold.append(entry)
    ranked = _ranked(scores)
    urgent = sum(entry.is_urgent for entry in lines)
    front = [entry for entry in ranked if entry not in kept_in_the_fold][: max(room, min(urgent, _MOST_URGENT))]
    for entry in front:
        if not places[entry.key].has_been_seen:
            places[entry.key] = places[entry.key].model_copy(update={"news_at": now})
    fold = [entry for entry in ranked if entry not in front] + [entry for entry in entries if entry.is_fold_only]
    return Layout(front, fold, places, room)


def _up_to_date(place: Place | None, entry: Entry, now: datetime, zone: tzinfo) -> Place:
    """Notes a change in what the line says, and the days for which it has stood on the front since the last record."""
    if place is None:
        return Place(version=entry.version, changed_at=now, news_at=now)
    if place.version != entry.version:
        is_back = entry.leaves_once_seen and place.version_when_gone == entry.version
        news = {} if is_back else {"changed_at": now, "news_at": now}
        place = place.model_copy(update={"version": entry.version, "version_when_gone": "", **news})
    today = now.astimezone(zone).date()
    first = today - timedelta(days=_DAYS_REMEMBERED)
    days = [day for day in place.days if day >= first]
    if place.showing and place.is_on_the_front:
        first = days[-1] + timedelta(days=1) if days else max(first, place.showing.since.astimezone(zone).date())
        days += [first + timedelta(days=offset) for offset in range((today - first).days)]
    return place if days == place.days else place.model_copy(update={"days": days})


def _mornings_seen_unchanged(place: Place, days: list[date], zone: tzinfo) -> int:
    """Counts its days on the front since it changed. The first is none of them if the line came at noon or later."""
    shown_at = (place.news_at or place.changed_at).astimezone(zone)
    return sum(datetime.combine(day, _NOON, zone) > shown_at for day in days)


def _is_old_news(place: Place, today: date, zone: tzinfo) -> bool:
    news_on = (place.news_at or place.changed_at).astimezone(zone).date()
    return place.has_been_seen and (today - news_on).days >= _DAYS_REMEMBERED


def _least_importance(lines: list[Entry], room: int) -> int:
    """Returns the least importance with which a thread stands on the front.

    Where enough threads wait to fill it, it is that of the last one that would fit. So when the reader has seen the
    weighty ones, a busy project's front gets shorter, and is not filled up with lesser ones.
    """
    importances = sorted((entry.importance for entry in lines if entry.leaves_once_seen), reverse=True)
    return max(MINOR, min(importances[room - 1], NOTABLE)) if len(importances) >= room else MINOR


def _points_for_waiting(entry: Entry, today: date, zone: tzinfo) -> float:
    """Returns more the longer somebody has waited, or the nearer the line's date is."""
    finding = entry.finding
    if entry.is_only_if_room:
        return 0
    days = (today - finding.since.astimezone(zone).date()).days
    if finding.due:
        days = _FULL_WAIT - abs((finding.due.astimezone(zone).date() - today).days)
    return _POINTS_FOR_A_FULL_WAIT * max(0, min(1, days / _FULL_WAIT))


def _has_run_too_long(days: list[date], today: date) -> bool:
    """A line that changes daily never sinks, so it misses a day in every fortnight."""
    return len(days) >= _LONGEST_RUN and (today - days[-_LONGEST_RUN]).days == _LONGEST_RUN


def _ranked(scores: dict[Entry, float]) -> list[Entry]:
    """Returns the weightiest line first, and of equals that of the more recent day.

    Where nobody waits, each line of a section counts a point less than the one before, so that no section fills the
    front.
    """

    def order(entry: Entry) -> tuple[bool, bool, bool, float, int, datetime]:
        since = entry.finding.since
        score = scores[entry]
        return not entry.is_urgent, not entry.is_pinned, entry.is_only_if_room, -score, -since.toordinal(), since

    lines_above: Counter[str] = Counter()
    for entry in sorted((entry for entry in scores if not entry.section.is_owed), key=order):
        scores[entry] -= lines_above[entry.section.title]
        lines_above[entry.section.title] += 1
    return sorted(scores, key=order)


def settled_since(store: Store, since: datetime) -> list[Settled]:
    """Returns what stood on the front and was dealt with since then, newest first."""
    return [each for each in reversed(FRONT.view(store).settled) if each.at > since]


def showings(store: Store) -> list[Showing]:
    """Returns when each line stood on the front and with what words, oldest first. The present ones have no end."""
    present = [place.showing for place in FRONT.view(store).places.values() if place.showing and place.is_on_the_front]
    return sorted([*FRONT_HISTORY.view(store), *present], key=lambda showing: showing.since)
