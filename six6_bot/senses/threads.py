"""Reads what only a thread's own timeline tells: the reviews and pushes of a pull request, and an old thread's past.

The threads that are still to be read wait in a cursor, whose `seen` has each one's kind and last change by its number.
Its `since` is the time of the first run that read timelines.
Until a thread has been read once, it has the fact `comments_unread`, so that nobody is said to have ignored it.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from six6_bot.project.item import TrackerItem
from six6_bot.project.severity import severity_of
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, RateLimited
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import UNREAD, Cursor, KnownPull, Signal, item_subject
from six6_bot.protocol.threads import PullState, ThreadKind, TimelineEntry
from six6_bot.senses import timeline, unseen
from six6_bot.senses.item_lookups import ItemLookups
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.senses.overlap import SECOND
from six6_bot.senses.posts import PostReader
from six6_bot.senses.pull_states import PullStates
from six6_bot.senses.reading import Reading
from six6_bot.senses.timeline_fetching import BATCH_SIZES, TimelineFetcher
from six6_bot.senses.trust import is_machine

_MOST_FAILURES = 3


@dataclass
class ThreadReader:
    """Reads the timelines of one repository in one run, after `posts` has read its listings."""

    forge: Forge
    repo: str
    reading: Reading
    posts: PostReader
    states: PullStates
    has_read_any: bool = False
    _never_read: set[int] = field(default_factory=set)
    """The threads that this run has put in the queue for their first reading."""

    @cached_property
    def _queue(self) -> Cursor:
        return self.reading.cursor(self.repo, "unread threads")

    @cached_property
    def _fetcher(self) -> TimelineFetcher:
        return TimelineFetcher(self.forge, self.repo, self.reading.count_request)

    def read(self) -> None:
        """Reads as many as the requests allow. Pull requests and old issues each have a share of their own."""
        if self._queue.backfilling:
            self._queue_stored_threads()
        for issue in self.posts.changed.values():
            self._queue_if_needed(issue)
        try:
            for kind in BATCH_SIZES:
                with self.reading.source(self.repo, "threads"):
                    self._read_queue(kind)
        finally:
            for number in sorted(self._never_read):
                self._state_unread(number, is_unread=True)

    def _queue_stored_threads(self) -> None:
        """Queues what a release that read no timelines has stored."""
        self._queue.backfilling = False
        self._queue.since = self.reading.now
        for item in self.reading.world.open_items():
            opening = item.opened
            if opening.repo != self.repo or opening.trust == "bot":
                continue
            if item.is_pull or (item.is_issue and item.fact(UNREAD)):
                self._put(opening.number, "pull" if item.is_pull else "issue", item.last_signal_at, is_first=True)
                self.reading.cursor_advanced = True

    def _queue_if_needed(self, issue: Issue) -> None:
        number = issue.number
        is_new = number in self.posts.openings
        if is_new or issue.state != "open":
            self.states.known.pop(number, None)
        if issue.pull_request is None:
            if issue.state != "open":
                self._queue.seen.pop(str(number), None)
            elif self._lacks_its_past(issue):
                self._put(number, "issue", issue.updated_at, is_first=True)
        elif issue.user.is_bot:
            return
        elif issue.state == "open":
            self._put(number, "pull", issue.updated_at, is_first=number not in self.states.known)
        elif self._has_just_closed(issue):
            # Many are reviewed and merged between two runs, and the time to a review would leave those out.
            self._put(number, "pull", issue.updated_at, is_first=False)

    def _has_just_closed(self, pull: Issue) -> bool:
        if self.repo in self.reading.new_repos or pull.closed_at is None:
            return False
        stored = self._stored(pull.number)
        is_known_as_closed = stored is not None and stored.opening is not None and stored.closed
        return pull.closed_at >= self.reading.watched_since(self.repo) and not is_known_as_closed

    def _lacks_its_past(self, issue: Issue) -> bool:
        """Says whether an issue may have comments, or a maintainer's label, from before the listings begin."""
        opening = self.posts.openings.get(issue.number)
        if opening is None:
            stored = self._stored(issue.number)
            return stored is not None and bool(stored.fact(UNREAD))
        may_be_triaged = bool(issue.labels) and opening.trust == "outsider" and not opening.facts.get("triaged")
        return bool(opening.facts.get(UNREAD)) or (may_be_triaged and opening.at <= self._events_from)

    def _put(self, number: int, kind: ThreadKind, changed_at: datetime, *, is_first: bool) -> None:
        self._queue.seen[str(number)] = f"{kind} {changed_at.timestamp():.0f}"
        if is_first:
            self._never_read.add(number)

    def _changed_at(self, number: int) -> datetime:
        _, seconds = self._queue.seen[str(number)].split()
        return datetime.fromtimestamp(int(seconds), UTC)

    @cached_property
    def _events_from(self) -> datetime:
        """The time from which the repository's listing of events has been read."""
        history_start = self.reading.history_start(self.repo)
        return max(history_start, self.reading.cursor(self.repo, "events").unread_before or history_start)

    def _read_queue(self, kind: ThreadKind) -> None:
        """Reads the threads of one kind. One that fails stays in the queue, and does not hold up the others."""
        numbers = [int(number) for number, entry in self._queue.seen.items() if entry.startswith(kind)]
        numbers.sort(key=lambda number: (kind == "issue" and self._is_severe(number), self._changed_at(number)))
        numbers.reverse()
        failures: list[ForgeError] = []
        for start in range(0, len(numbers), BATCH_SIZES[kind]):
            batch = numbers[start : start + BATCH_SIZES[kind]]
            self.reading.stop_if_spent()
            with self.reading.without_a_break():
                timelines = self._fetcher.in_bulk(kind, batch)
                states = self.states.in_bulk([n for n in batch if self._is_open(n)]) if kind == "pull" else {}
            for number in batch:
                needs_requests = number not in timelines or (kind == "pull" and number not in states)
                if needs_requests and number != numbers[0]:
                    self.reading.stop_if_spent()
                try:
                    with self.reading.without_a_break():
                        self._read_thread(kind, number, timelines.get(number), states.get(number))
                except Forbidden:
                    permission = "pull-requests" if kind == "pull" else "issues"
                    self.reading.notices.append(unseen.lacks_permission(self.repo, permission))
                    return
                except ForgeError as error:
                    failures.append(error)
                    if isinstance(error, RateLimited) or len(failures) == _MOST_FAILURES:
                        raise
        if failures:
            raise failures[0]

    def _read_thread(
        self, kind: ThreadKind, number: int, entries: list[TimelineEntry] | None, state: PullState | None
    ) -> None:
        """Reads one thread, and takes it off the queue. GraphQL may have given its `entries` and its `state`."""
        opening = self._opening(number)
        try:
            if opening is not None:
                entries = self._fetcher.one(kind, number) if entries is None else entries
                signals = self._new_signals(opening, entries)
                self.reading.signals += signals
                if kind == "pull" and self._is_open(number):
                    self._read_state(opening, state, signals)
                self._state_unread(number, is_unread=False)
                self._never_read.discard(number)
        except Gone:
            ItemLookups(self.forge, self.repo, self.reading).find_gone([number])
            self.reading.cursor_advanced = True
        if number not in self.posts.changed:
            self.reading.cursor_advanced = True
        del self._queue.seen[str(number)]
        self.has_read_any = True

    def _new_signals(self, opening: Signal, entries: list[TimelineEntry]) -> list[Signal]:
        """Returns the signals that are not stored yet, and that the repository's listings do not give."""
        make = timeline.TimelineSignals(opening)
        signals = []
        for entry in entries:
            signal = make.signal(entry) if self._is_only_here(entry) else None
            if signal is None or self._is_stored(signal):
                continue
            is_background = self._is_background(signal.at)
            if entry.event in timeline.POSTS:
                post = entry.as_post()
                if self.forge.is_own(self.repo, post):
                    continue
                trust = self.posts.trust.of_author(self.reading, post, background=is_background)
                signal = make.signal(entry, trust) or signal
            if signal.by_maintainer and is_machine(self.reading, signal.actor):
                signal.trust = "bot"
            signal.background = is_background
            signals.append(signal)
        return sorted(signals, key=lambda signal: signal.at)

    def _is_only_here(self, entry: TimelineEntry) -> bool:
        """Leaves to the listings what they have, since they tell commands and the bot's own changes from the rest."""
        if entry.created_at is None or entry.event in timeline.STATE_CHANGES:
            return False
        if entry.event == "commented":
            return entry.created_at < self.reading.history_start(self.repo)
        return entry.event not in timeline.TRIAGE_STEPS or entry.created_at <= self._events_from

    def _is_stored(self, signal: Signal) -> bool:
        """Says whether the log has the signal. A label's event has another id in GraphQL than in REST."""
        if signal.kind not in ("labeled", "unlabeled", "triaged"):
            return self.reading.log.get(signal.id) is not None
        stored = self._stored(signal.number)
        others = stored.signals if stored else []
        return any((other.kind, other.at, other.state) == (signal.kind, signal.at, signal.state) for other in others)

    def _is_background(self, at: datetime) -> bool:
        """Says whether something is history: from before the bot read this repository, or its timelines."""
        if self.repo in self.reading.new_repos:
            return True
        return at < max(self.reading.history_start(self.repo), self._queue.since or at)

    def _read_state(self, opening: Signal, state: PullState | None, new_signals: list[Signal]) -> None:
        number = opening.number
        before = self.states.known.get(number)
        pull = self.states.read(number, state, opening.url, background=before is None and opening.background)
        pull.read_at = self._changed_at(number)
        pull.read_head = pull.head
        if before and before.read_head != pull.head:
            self._add_undated_push(opening, before, new_signals)

    def _add_undated_push(self, opening: Signal, before: KnownPull, new_signals: list[Signal]) -> None:
        """Adds a push of commits that were made earlier. GitHub gives only the time of a commit, and not of its push.

        It is dated before any review that came in the same while, so that it does not pass for the answer to that.
        """
        last_read = before.read_at or opening.at
        if any(signal.kind == "pushed" and signal.at > last_read for signal in new_signals):
            return
        has_review = any(signal.kind in ("review", "review_comment") for signal in new_signals)
        at = last_read + SECOND if has_review else self._changed_at(opening.number)
        self.reading.signals.append(ItemSignals(self.repo, opening.number, opening.url).pushed(at))

    def _state_unread(self, number: int, *, is_unread: bool) -> None:
        """States whether a thread's past is unread: in its opening if that is still to be stored, or in a signal."""
        stored = self._stored(number)
        stated = stored.fact(UNREAD) if stored else None
        new_opening = self.posts.openings.get(number)
        if new_opening:
            new_opening.facts[UNREAD] = is_unread
        opening = self._opening(number)
        if opening is None or stated == is_unread or (new_opening and stated is None):
            return
        signal = ItemSignals(self.repo, number, opening.url).history(self.reading.now, is_unread=is_unread)
        self.reading.signals.append(signal)

    def _stored(self, number: int) -> TrackerItem | None:
        return self.reading.world.item(item_subject(self.repo, number))

    def _opening(self, number: int) -> Signal | None:
        stored = self._stored(number)
        return self.posts.openings.get(number) or (stored.opening if stored else None)

    def _is_open(self, number: int) -> bool:
        if issue := self.posts.changed.get(number):
            return issue.state == "open"
        stored = self._stored(number)
        return stored is not None and stored.is_open

    def _is_severe(self, number: int) -> bool:
        opening = self._opening(number)
        if opening is None:
            return False
        return severity_of(TrackerItem(opening.subject, opening=opening, title=opening.title)) is not None
