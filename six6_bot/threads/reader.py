"""Reads a repository's threads from GitHub: finds those that have changed, queues them, and reads each whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.forge import Post, Repository
from six6_bot.protocol.sync import Listing, Mark, Priority, Queued, Sync, ThreadKind
from six6_bot.threads import queries, unseen
from six6_bot.threads.batches import Batches, Part, Reply
from six6_bot.threads.event import Event
from six6_bot.threads.storage import ThreadStorage
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import Timeline, gone

OVERLAP = timedelta(minutes=10)
"""GitHub's listings can lag, so each run lists the last few minutes again."""
_SECOND = timedelta(seconds=1)
_CLOSED_PULLS_READ_BACK = timedelta(days=365)
_WEIGHTS: dict[ThreadKind, int] = {"issue": 5, "pull": 25, "discussion": 25}
_PAGE_WEIGHT = 25
_SMALLEST_PAGE = 5
_MARK_WEIGHT = 3
_MOST_MARKS_CHECKED = 50
_LATEST_MARKS_KEPT = 200
_MOST_UNSETTLED_MARKS_KEPT = 1000
_QUEUED_AT_ONCE = 100
_MOST_FAILED_RUNS = 3
_NOT_RETRIED = {"statusCheckRollup", "requestedReviewer"}
"""A mark shows when checks can be read again, and a workflow's token may never read a team's name."""

Threads = dict[int, ThreadKind]
"""Some threads of one repository, each with its kind."""


class Receiver(Protocol):
    """Who wants the threads: a run, or the download of a history."""

    def timeline(self, kind: ThreadKind, number: int, opening: Post) -> Timeline:
        """Returns the timeline to fill, which knows whose posts to trust."""

    def take(self, threads: list[Thread]) -> None:
        """Stores threads that were read."""


@dataclass
class ThreadReader:
    """Works on `sync` in place, so that it says how far the reading has come wherever that is broken off."""

    batches: Batches
    sync: Sync
    storage: ThreadStorage
    receiver: Receiver
    now: datetime
    is_late: Callable[[], bool] = lambda: False
    ignored: frozenset[int] = frozenset()
    """The status Issue, which the bot changes in most runs."""
    read_numbers: set[int] = field(default_factory=set)
    """The threads that this run has read, or has tried to."""
    has_made_headway: bool = False
    """Whether `sync` has changed in a way that is worth saving, even with no news."""
    _stuck_kinds: set[ThreadKind] = field(default_factory=set)
    """The kinds of which even the shortest page has timed out. This run asks for no more of them."""

    @property
    def repo(self) -> str:
        return self.batches.repo

    @property
    def is_done(self) -> bool:
        """Whether nothing waits to be listed or read."""
        return not self.sync.listings and not self.sync.queue

    @property
    def has_every_change(self) -> bool:
        """Whether no reply can be unread. Questions that cannot be listed must not hold up all else for good."""
        stuck = {"discussion"} & self._stuck_kinds
        entries: list[Listing | Queued] = [*self.sync.listings, *self.sync.queue]
        return all(entry.priority > Priority.CHANGED or entry.kind in stuck for entry in entries)

    def enqueue(self, threads: Threads, priority: Priority) -> None:
        queued = {entry.number: entry for entry in self.sync.queue}
        for number, kind in threads.items():
            if number in queued:
                queued[number].priority = min(priority, queued[number].priority)
            elif number not in self.ignored and number not in self.read_numbers:
                self.sync.queue.append(Queued(number=number, kind=kind, priority=priority))

    def retry_unread(self) -> None:
        """Queues the skipped threads, and those that lack a field which may come at another try."""
        lacking = {n: mark.kind for n, mark in self.sync.marks.items() if set(mark.unseen) - _NOT_RETRIED}
        self.enqueue(self.sync.skipped | lacking, Priority.OLD)

    def find_changes(self, kinds: Iterable[ThreadKind], shown: Threads) -> None:
        """Queues what has changed, with one request.

        Checks, conflicts, a chosen answer and deletions may not move a thread's time of update. So the same request
        compares some threads with their marks: first those that are `shown`, and then others each time.
        """
        first_pages = [
            Listing(kind=kind, priority=Priority.CHANGED, until=self.sync.since.get(kind, self.now - OVERLAP))
            for kind in kinds
        ]
        marked = {number: mark.kind for number, mark in self.sync.marks.items()} | shown
        drawn = sorted(marked, key=lambda number: self._lot_of(number, shown))[:_MOST_MARKS_CHECKED]
        parts: list[Part[Listing | tuple[int, ThreadKind]]] = []
        parts += [Part(listing, queries.page_of(listing), _PAGE_WEIGHT) for listing in first_pages]
        parts += [Part((n, marked[n]), queries.mark_of(marked[n], n), _MARK_WEIGHT) for n in drawn]
        for replies in self.batches.ask(parts):
            for about, reply in replies:
                if isinstance(about, Listing):
                    self._take_first_page(about, reply)
                else:
                    self._compare_mark(*about, reply)

    def read(self, up_to: Priority = Priority.OLD) -> None:
        """Reads what waits, the most pressing first, until it is done or `before_request` stops it."""
        for priority in (priority for priority in Priority if priority <= up_to):
            while self._read_a_batch(priority) or self._list_a_page(priority):
                pass

    def read_the_migrated(self) -> None:
        """Reads the threads that an earlier format stored and no listing has named, as those that were deleted."""
        passed_over = self.read_numbers | self.sync.skipped.keys()
        unread = [
            thread
            for thread in self.storage.everything()
            if thread.repo == self.repo and thread.updated_at is None and not thread.is_gone
        ]
        unread = [each for each in unread if each.number not in passed_over and each.kind not in self.sync.refused]
        for start in range(0, len(unread), _QUEUED_AT_ONCE):
            self.enqueue({each.number: each.kind for each in unread[start : start + _QUEUED_AT_ONCE]}, Priority.OLD)
            self.read()

    def end_all(self, kind: ThreadKind) -> None:
        """Lets go of the open threads of a kind that the repository has switched off."""
        numbers = [number for number, mark in self.sync.marks.items() if mark.kind == kind]
        numbers += [number for number, skipped in self.sync.skipped.items() if skipped == kind]
        self.sync.since.pop(kind, None)
        self.sync.refused = [other for other in self.sync.refused if other != kind]
        self.sync.listings = [listing for listing in self.sync.listings if listing.kind != kind]
        self.sync.queue = [entry for entry in self.sync.queue if entry.kind != kind]
        self._take([(Queued(number=number, kind=kind, priority=Priority.CHANGED), Reply("gone")) for number in numbers])

    def notices(self) -> list[Notice]:
        """Returns a note on each thing that could not be read."""
        fields = {name for mark in self.sync.marks.values() for name in mark.unseen}
        failed = [entry.number for entry in self.sync.queue if entry.failures] + list(self.sync.skipped)
        notices = [unseen.refused_kind(self.repo, kind) for kind in self.sync.refused]
        notices += [unseen.refused_field(self.batches.forge, self.repo, name) for name in sorted(fields)]
        notices += [unseen.failed_listing(self.repo, kind) for kind in sorted(self._stuck_kinds)]
        return [*dict.fromkeys(notices)] + ([unseen.failed_threads(self.repo, failed)] if failed else [])

    # Listing

    def _lot_of(self, number: int, shown: Threads) -> float:
        """Sorts by lot, with better odds for what matters most. An idle run cannot store whose turn is next."""
        mark = self.sync.marks.get(number)
        odds = 10 if number in shown or (mark and mark.is_unsettled) else 1
        return int(digest(number, self.now, length=6), 16) / odds

    def _compare_mark(self, number: int, kind: ThreadKind, reply: Reply) -> None:
        known = self.sync.marks.get(number)
        has_changed = reply.outcome == "gone"
        if reply.outcome == "read" and known:
            mark = queries.read_mark(kind, reply.node)
            has_new_conflicts = mark.has_conflicts not in (None, known.has_conflicts)
            has_changed = has_new_conflicts or (mark.updated_at, mark.details) != (known.updated_at, known.details)
            has_changed |= "statusCheckRollup" in set(known.unseen).difference(reply.unseen)
        if has_changed:
            self.enqueue({number: kind}, Priority.CHANGED)

    def _take_first_page(self, listing: Listing, reply: Reply) -> None:
        """Stores the listing of changes until it has been walked. The first one of a kind also begins its history."""
        is_refused = reply.outcome == "refused"
        if is_refused != (listing.kind in self.sync.refused):
            self.sync.refused = sorted(set(self.sync.refused) ^ {listing.kind})
            self.has_made_headway = True
        if is_refused:
            return
        if listing.kind not in self.sync.since:
            self.sync.listings += listings_of_the_past(listing.kind, self.sync.news_from)
            self.sync.has_history = False
            self.sync.since[listing.kind] = self.now - OVERLAP
        # One that an earlier run could not begin covers the same time.
        others = [each for each in self.sync.listings if each.model_copy(update={"size": listing.size}) != listing]
        self.sync.listings = [*others, listing]
        self._take_page(listing, reply)

    def _list_a_page(self, priority: Priority) -> bool:
        listings = [each for each in self.sync.listings if each.priority == priority]
        listings = [listing for listing in listings if listing.kind not in self._stuck_kinds]
        parts = [Part(listing, queries.page_of(listing), _PAGE_WEIGHT) for listing in listings]
        for replies in self.batches.ask(parts):
            for listing, reply in replies:
                is_first_page = priority == Priority.CHANGED and not listing.after  # Each run asks for that anew.
                self._take_page(listing, reply)
                self.has_made_headway |= not is_first_page and listing.kind not in self._stuck_kinds
        return bool(parts)

    def _take_page(self, listing: Listing, reply: Reply) -> None:
        if reply.outcome == "refused":
            self.sync.listings.remove(listing)
            return
        if reply.outcome != "read":
            if listing.size == _SMALLEST_PAGE:
                self._stuck_kinds.add(listing.kind)
            listing.size = max(_SMALLEST_PAGE, listing.size // 4)
            return
        listed = {node["number"]: datetime.fromisoformat(node["updatedAt"]) for node in queries.nodes(reply.node)}
        wanted = {number: at for number, at in listed.items() if listing.until is None or at >= listing.until}
        if listing.priority > Priority.CHANGED:
            self.storage.prefetch(self.repo, wanted)
        elif wanted and not listing.after:  # This loses nothing, since the rest of the listing is stored.
            reached = min(self.now - OVERLAP, max(wanted.values()) + _SECOND)
            self.sync.since[listing.kind] = max(self.sync.since[listing.kind], reached)
        unread = [number for number, at in wanted.items() if not self._is_current(number, at, listing.priority)]
        self.enqueue(dict.fromkeys(unread, listing.kind), listing.priority)
        if len(wanted) == len(listed) and reply.node["pageInfo"]["hasNextPage"]:
            listing.after = reply.node["pageInfo"]["endCursor"]
        else:
            self.sync.listings.remove(listing)

    def _is_current(self, number: int, updated_at: datetime, priority: Priority) -> bool:
        """Goes by the marks for a change, so that an idle run needs none of the stored threads."""
        known: Mark | Thread | None = self.sync.marks.get(number)
        if known is None and priority > Priority.CHANGED:
            known = self.storage.get(self.repo, number)
        return known is not None and known.updated_at == updated_at

    # Reading

    def _read_a_batch(self, priority: Priority) -> bool:
        """Reads as many as one request holds. What is needed shares its request with what has changed."""
        most = max(priority, Priority.CHANGED)
        waiting = [each for each in self.sync.queue if each.priority <= most and each.number not in self.read_numbers]
        waiting.sort(key=lambda entry: entry.priority)
        if not waiting or waiting[0].priority > priority:
            return False
        parts = [Part(entry, queries.whole(entry.kind, entry.number), _WEIGHTS[entry.kind]) for entry in waiting]
        self.has_made_headway |= bool(self.read_numbers)
        for replies in self.batches.ask(self.batches.what_fits(parts)):
            self._take(replies)
        return True

    def _take(self, replies: list[tuple[Queued, Reply]]) -> None:
        """Hands the threads over, and only then takes them off the queue."""
        self.storage.prefetch(self.repo, [entry.number for entry, _ in replies])
        threads = []
        handled: list[tuple[Queued, Reply]] = []
        for entry, reply in replies:
            if handled and self.is_late():
                break
            try:
                threads += self._threads_in(entry, reply)
            except (AttributeError, LookupError, TypeError, ValueError):  # A field that must be there is not.
                reply = Reply("failed")
            handled.append((entry, reply))
        self.receiver.take(threads)
        for entry, reply in handled:
            self._settle(entry, reply)
        self._drop_old_marks()

    def _threads_in(self, entry: Queued, reply: Reply) -> list[Thread]:
        stored = self.storage.get(self.repo, entry.number)
        if reply.outcome == "gone" and stored is None:  # Such as a question that was deleted as soon as it was asked.
            opening = Event(kind=entry.kind, at=self.now)
            return [gone(Thread(repo=self.repo, number=entry.number, is_own=True, events=[opening]), self.now)]
        if reply.outcome == "gone" and stored and not stored.is_gone:
            return [gone(stored, self.now)]
        if reply.outcome != "read" or (
            entry.kind == "discussion" and not stored and not queries.is_question(reply.node)
        ):
            return []
        timeline = self.receiver.timeline(entry.kind, entry.number, queries.read_post(reply.node))
        return [queries.read_thread(timeline, reply.node, self.batches.full_name)]

    def _settle(self, entry: Queued, reply: Reply) -> None:
        sync = self.sync
        self.read_numbers.add(entry.number)
        if reply.outcome == "failed" and entry.number not in sync.skipped:
            self.has_made_headway = True
            entry.failures += 1
            if entry.failures < _MOST_FAILED_RUNS:
                return
        sync.queue = [other for other in sync.queue if other.number != entry.number]
        known = sync.marks.pop(entry.number, None)
        if reply.outcome in ("failed", "refused"):
            sync.skipped[entry.number] = entry.kind
        elif sync.skipped.pop(entry.number, None) or entry.failures:
            self.has_made_headway = True
        if reply.outcome == "read":
            mark = queries.read_mark(entry.kind, reply.node)
            if mark.updated_at and mark.updated_at >= self.now:
                mark.updated_at = None  # It may change again within that second, so the next run reads it too.
            if not reply.node["closed"]:
                mark.unseen = reply.unseen
            sync.marks[entry.number] = mark
            self.has_made_headway |= known is not None and known.unseen != mark.unseen

    def _drop_old_marks(self) -> None:
        marks = self.sync.marks
        oldest_first = sorted(marks, key=lambda number: marks[number].updated_at or self.now)
        settled = [number for number in oldest_first if not marks[number].is_unsettled]
        unsettled = [number for number in oldest_first if marks[number].is_unsettled]
        for number in settled[:-_LATEST_MARKS_KEPT] + unsettled[:-_MOST_UNSETTLED_MARKS_KEPT]:
            del marks[number]


def listings_of_the_past(kind: ThreadKind, news_from: datetime) -> list[Listing]:
    """Returns what a first reading goes through: the recent threads, the open ones, and then the closed ones."""
    listings = [
        Listing(kind=kind, priority=Priority.RECENT, until=news_from),
        Listing(kind=kind, priority=Priority.OPEN),
    ]
    if kind == "issue":
        listings.append(Listing(kind=kind, priority=Priority.OLD))
    if kind == "pull":
        listings.append(Listing(kind=kind, priority=Priority.OLD, until=news_from - _CLOSED_PULLS_READ_BACK))
    return listings


def kinds_in(repository: Repository) -> list[ThreadKind]:
    """Returns the kinds of thread that a repository has switched on."""
    return ["issue", "pull", "discussion"] if repository.has_discussions else ["issue", "pull"]
