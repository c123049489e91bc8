"""Chooses the lines for the front of the brief. It reads no file and no clock.

While everything fits, an owed line stays. Otherwise the lines take turns:
- They are ranked by what is at stake and by the wait. After 90 days a thread is backlog, and goes last.
- Ordinary reports, backlog and what maintainers owe each other share two places. An outsider's pull request has one
  turn before it counts as backlog.
- A line stays for three mornings, unless an urgent fault, a health warning or a new question displaces it. Then it
  gives way to one that has not had its turn, and after a week with no change it gives way in any case.
- It returns when something happens, or after a pause that starts at a week and doubles.
- No line stays for over 14 mornings running, unless it is urgent. Growing ideas take only the places left over.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from six6_bot.rules.importance import PRESSING
from six6_bot.rules.sections import SectionKind
from six6_bot.views.front_file import Place

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Knobs:
    """Every number that the choice depends on."""

    lines: int = 12
    most_warnings: int = 3
    """How many of those lines the bot's own health may take."""
    most_urgent: int = 40
    """Past this it is a flood, and the rest go in the fold."""
    most_leading: int = 2
    most_routine: int = 2
    short_front: int = 6
    """A front with fewer lines than this takes more of the routine ones."""
    kept_for_owed: int = 6
    """The places that minor sections leave to decisions and to "Your turn", if those can fill them."""

    shortest_stay: timedelta = timedelta(hours=72)
    stale_after: timedelta = timedelta(days=7)
    longest_run: timedelta = timedelta(days=13)
    """A daily run may end it up to a day late, which makes 14 mornings."""
    break_after_run: timedelta = timedelta(days=3)
    shortest_break: timedelta = timedelta(days=2)
    """A shorter absence may fall between two mornings, so it does not end a run."""
    first_pause: timedelta = timedelta(days=7)
    most_doublings: int = 5
    arrivals_a_day: int = 5
    """After that many, nothing is displaced. Otherwise the whole front would change on every third morning only."""

    full_wait: timedelta = timedelta(days=14)
    wait_weight: float = 1.5
    """What a full wait adds to a line's importance."""
    backlog_after: timedelta = timedelta(days=90)
    backlog_weight: float = -1
    """What is added in place of that to a line that is backlog."""
    question_weight: float = 3
    date_is_near: timedelta = timedelta(days=3)
    """That long before its date, a line counts as changed."""


KNOBS = Knobs()


@dataclass(eq=False, slots=True)
class Candidate:
    """What the choice knows of a line."""

    key: str
    version: str
    section: SectionKind
    importance: int
    since: datetime
    due: datetime | None = None
    is_urgent: bool = False
    is_severe: bool = False
    is_question: bool = False
    is_routine: bool = False
    is_filler: bool = False
    """It takes a place that nothing else wants, and gives it up at once."""
    editors_weight: int | None = None
    """A model's rank for it, from 1 to 10, which takes in both what is at stake and the wait."""


@dataclass(frozen=True)
class Rotation:
    front: list[str]
    """The keys of the lines on the front, weightiest first."""
    fold: list[str]
    places: dict[str, Place]
    is_crowded: bool


def rotate(
    candidates: Iterable[Candidate], places: Mapping[str, Place], now: datetime, room: int, knobs: Knobs = KNOBS
) -> Rotation:
    """Returns the front as of `now`, given the places that the last call returned. It changes none of its arguments."""
    candidates = [_routine_if_backlog(each, places.get(each.key), now, knobs) for each in candidates]
    ranked = sorted(candidates, key=lambda candidate: rank(candidate, now, knobs))
    front = _Front(ranked, places, now, room, knobs)
    is_crowded = sum(not candidate.is_filler for candidate in ranked) > room
    if is_crowded:
        front.take_turns()
    else:
        front.show_all()
    return Rotation(
        front=[candidate.key for candidate in ranked if candidate in front.lines],
        fold=[candidate.key for candidate in ranked if candidate not in front.lines],
        places=front.places_afterwards(),
        is_crowded=is_crowded,
    )


def _routine_if_backlog(candidate: Candidate, place: Place | None, now: datetime, knobs: Knobs) -> Candidate:
    """Lets backlog come by a few lines at a time. An outsider's pull request is pressing, and has a turn first."""
    if not candidate.section.is_owed or candidate.is_routine or not _is_backlog(candidate, now, knobs):
        return candidate
    if candidate.is_severe or candidate.is_question or candidate.is_urgent:
        return candidate
    awaits_first_turn = candidate.importance >= PRESSING and not (place and place.turns)
    return candidate if awaits_first_turn else replace(candidate, is_routine=True)


def _is_backlog(candidate: Candidate, now: datetime, knobs: Knobs) -> bool:
    return not candidate.due and now - candidate.since > knobs.backlog_after


def rank(candidate: Candidate, now: datetime, knobs: Knobs = KNOBS) -> tuple[bool, bool, bool, float, timedelta, str]:
    """A sort key, weightiest first: by what is at stake, and by the length of the wait or the nearness of the date."""
    weight: float = candidate.importance
    if candidate.is_question:
        weight += knobs.question_weight
    wait = now - candidate.since
    if candidate.editors_weight:
        tie_break = -wait
        weight = candidate.editors_weight
    elif candidate.due:
        tie_break = abs(candidate.due - now)
        weight += knobs.wait_weight * max(0, 1 - tie_break / knobs.full_wait)
    elif _is_backlog(candidate, now, knobs):
        tie_break = wait
        weight += knobs.backlog_weight
    else:
        tie_break = -wait
        weight += knobs.wait_weight * min(1, wait / knobs.full_wait)
    return not candidate.is_urgent, not candidate.section.leads, candidate.is_filler, -weight, tie_break, candidate.key


class _Front:
    """The front while it is being chosen."""

    def __init__(
        self, ranked: list[Candidate], places: Mapping[str, Place], now: datetime, room: int, knobs: Knobs
    ) -> None:
        self._ranked = ranked
        self._now = now
        self._room = room
        self._knobs = knobs
        self._places = dict(places)
        for candidate in ranked:
            self._note_changes(candidate)
        urgent = [candidate for candidate in ranked if candidate.is_urgent]
        leading = [candidate for candidate in ranked if candidate.section.leads]
        self._pinned = {*urgent[: knobs.most_urgent], *leading[: knobs.most_leading]}
        self._room_for_minor = room
        self.lines = {candidate for candidate in ranked if self._place(candidate).on_since}

    def show_all(self) -> None:
        """Puts every line on the front, and as many fillers as fit."""
        self.lines = set(self._ranked[: self._room])

    def take_turns(self) -> None:
        """Shares the front out among more lines than fit."""
        self._pin_owed_if_they_fit()
        self._retire_stale()
        waiting = [line for line in self._ranked if line not in self.lines and self._may_come(line)]
        owed = sum(line.section.is_owed and not line.is_routine for line in [*self.lines, *waiting])
        self._room_for_minor = self._room - min(owed, self._knobs.kept_for_owed)
        self.lines = {line for line in self.lines if not line.is_filler} | self._pinned
        self._cut_to_size()
        for line in sorted(waiting, key=self._place_in_queue):
            if line not in self.lines:
                self._admit(line)

    def places_afterwards(self) -> dict[str, Place]:
        """Notes who came and who went, and forgets the lines that are gone for good."""
        for line in self._ranked:
            is_noted = self._place(line).on_since is not None
            if line in self.lines and not is_noted:
                self._note_arrival(line)
            if line not in self.lines and is_noted:
                self._note_departure(line)
        present = {line.key for line in self._ranked}
        for key in self._places.keys() - present:
            self._note_absence(key)
        return self._places

    # Choosing

    def _pin_owed_if_they_fit(self) -> None:
        """Keeps every owed line on the front, if it is only the minor sections that have too many."""
        others = [line for line in self._ranked if line not in self._pinned and not line.is_filler]
        owed = {line for line in others if line.section.is_owed}
        minor = Counter(line.section for line in others if line not in owed)
        minor_shown = sum(min(size, section.room) for section, size in minor.items())
        if len(self._pinned) + len(owed) + minor_shown <= self._room:
            self._pinned |= owed

    def _retire_stale(self) -> None:
        """Takes off what has stood too long, or a week unchanged."""
        for line in self.lines - self._pinned:
            running_since = self._place(line).running_since or self._now
            unchanged_since = max(running_since, self._last_change(line))
            if self._now - running_since >= self._knobs.longest_run:
                self._update(line, barred_until=self._now + self._knobs.break_after_run)
            elif self._now - unchanged_since < self._knobs.stale_after or self._is_protected(line):
                continue
            self.lines.remove(line)
            self._note_departure(line)
            self._update(line, rests=True)

    def _cut_to_size(self) -> None:
        """Takes off what is over a limit. Only urgent faults and health warnings cut a line's first mornings short."""
        for line in self._weakest_first():
            if not self._is_protected(line) and self._holders_of_its_share(line):
                self.lines.remove(line)
        for line in self._weakest_first():
            if len(self.lines) > self._room:
                self.lines.remove(line)

    def _admit(self, line: Candidate) -> None:
        """Gives the line a free place, or the place of the weakest line that must give way to it, if there is one."""
        is_full = len(self.lines) >= self._room
        may_displace = self._is_due(line) and not line.is_routine and not line.is_filler
        is_new_question = line.is_question and not self._place(line).turns
        if is_full and not (may_displace and (is_new_question or self._has_arrivals_left())):
            return
        holders = self._holders_of_its_share(line)
        if not is_full and not holders:
            self.lines.add(line)
            return
        if not may_displace:
            return
        rivals = holders or self.lines
        for other in self._weakest_first():
            yields_to_question = is_new_question and not other.is_question
            if other in rivals and (yields_to_question or not self._is_protected(other)):
                self.lines.remove(other)
                self.lines.add(line)
                return

    def _holders_of_its_share(self, line: Candidate) -> set[Candidate]:
        """Returns the other lines of its kind, if they take all the places that this kind may have."""
        others = self.lines - {line}
        routine = {other for other in others if other.is_routine}
        is_short = len(others) < self._knobs.short_front
        if line.is_routine and len(routine) >= self._knobs.most_routine and not is_short:
            return routine
        if line.section.is_owed or line.is_severe:
            return set()
        of_its_section = {other for other in others if other.section == line.section}
        if len(of_its_section) >= line.section.room:
            return of_its_section
        minor = {other for other in others if not other.section.is_owed}
        return minor if len(minor) >= self._room_for_minor else set()

    def _weakest_first(self) -> list[Candidate]:
        """Returns the lines that can be taken off, with those that are still in their first mornings last."""
        lines = self.lines - self._pinned
        by_weight = sorted(lines, key=lambda line: rank(line, self._now, self._knobs), reverse=True)
        return sorted(by_weight, key=self._is_protected)

    def _place_in_queue(self, line: Candidate) -> tuple[bool, bool, bool, bool, bool]:
        """A sort key for the waiting lines. A recent wait that has had no turn goes before backlog and second turns."""
        can_wait = _is_backlog(line, self._now, self._knobs) or self._place(line).turns > 0
        return line.is_filler, not self._is_due(line), line.is_routine, not line.is_question, can_wait

    def _may_come(self, line: Candidate) -> bool:
        """Says whether a line is neither resting nor barred, and could have a full turn before its run is too long."""
        place = self._place(line)
        if place.barred_until and self._now < place.barred_until:
            return False
        if place.rests and not self._is_due(line):
            return False
        return self._now - self._start_of_run(place) + self._knobs.shortest_stay <= self._knobs.longest_run

    def _is_due(self, line: Candidate) -> bool:
        """Says whether a line has not had its turn, or its pause is over, or its date has come near since."""
        place = self._place(line)
        if place.next_turn_at is None or place.next_turn_at <= self._now:
            return True
        return place.left_at is not None and self._last_change(line) > place.left_at

    def _is_protected(self, line: Candidate) -> bool:
        """Says whether a line on the front is in its first mornings, or has news that no morning has shown yet."""
        on_since = self._place(line).on_since or self._now
        return self._now - on_since < self._knobs.shortest_stay or self._now - self._last_change(line) < _DAY

    def _has_arrivals_left(self) -> bool:
        arrivals = [self._place(line).on_since or self._now for line in self.lines]
        return sum(self._now - arrival < _DAY for arrival in arrivals) < self._knobs.arrivals_a_day

    def _last_change(self, line: Candidate) -> datetime:
        changed_at = self._place(line).changed_at
        if line.due and line.due - self._knobs.date_is_near <= self._now:
            return max(changed_at, line.due - self._knobs.date_is_near)
        return changed_at

    def _start_of_run(self, place: Place) -> datetime:
        """Returns when the run of mornings would have begun, if the line came to the front now."""
        if place.running_since and place.left_at and self._now - place.left_at < self._knobs.shortest_break:
            return place.running_since
        return self._now

    # Keeping the record

    def _place(self, line: Candidate) -> Place:
        return self._places[line.key]

    def _update(self, line: Candidate, **changes: object) -> None:
        self._places[line.key] = self._place(line).model_copy(update=changes)

    def _note_changes(self, line: Candidate) -> None:
        """A line that says something new is owed a turn again."""
        now = self._now
        if line.key not in self._places:
            self._places[line.key] = Place(version=line.version, changed_at=now, news_at=now)
        elif self._place(line).version != line.version:
            self._update(line, version=line.version, changed_at=now, news_at=now)
            self._update(line, turns=0, next_turn_at=None, rests=False)

    def _note_arrival(self, line: Candidate) -> None:
        place = self._place(line)
        self._update(line, on_since=self._now, running_since=self._start_of_run(place), rests=False)
        if place.left_at is None or place.left_at < place.changed_at:
            self._update(line, news_at=self._now)

    def _note_departure(self, line: Candidate) -> None:
        """After a full turn, the pause before the next one is twice as long as the last."""
        place = self._place(line)
        if not self._is_protected(line):
            pause = self._knobs.first_pause * 2 ** min(place.turns, self._knobs.most_doublings)
            self._update(line, turns=place.turns + 1, next_turn_at=self._now + pause)
        self._update(line, on_since=None, left_at=self._now)

    def _note_absence(self, key: str) -> None:
        """Keeps the place of a line that has gone for as long as its return would continue a run."""
        place = self._places[key]
        left_at = self._now if place.on_since else place.left_at
        if left_at is None or self._now - left_at >= self._knobs.break_after_run:
            del self._places[key]
        elif place.version:
            self._places[key] = place.model_copy(update={"version": "", "on_since": None, "left_at": left_at})
