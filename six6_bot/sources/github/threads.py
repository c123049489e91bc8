"""Reads a repository's threads on GitHub for a run, and declares the kinds of signal that point to their events."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from six6_bot.actions import verb_named
from six6_bot.github.forge import Forge
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.forge import Issue, Label, Post, Repository, User
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.signals import CHANGED, EDITED, HISTORY, IN_THE_BODY, SignalKind, Trust
from six6_bot.protocol.sync import Priority, Sync, ThreadKind
from six6_bot.reading import Reading
from six6_bot.sources.github.edited_commands import as_latest_version
from six6_bot.sources.github.trust import TrustLookup
from six6_bot.sources.hearing import hear_opening, is_from_the_past, post_on_thread
from six6_bot.store.files import FINDINGS
from six6_bot.threads.batches import Batches
from six6_bot.threads.event import Event
from six6_bot.threads.intake import Intake
from six6_bot.threads.reader import ThreadReader, Threads, kinds_in
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import Timeline

_NOUNS = {
    "discussion": "question",
    "review": "review",
    "review_comment": "review comment",
    "closed": "close",
    "reopened": "reopening",
    "pushed": "code change",
    "status": "check or conflict change",
    EDITED: "edit",
    CHANGED: "thread change",
    HISTORY: "history page",
    **dict.fromkeys(("labeled", "unlabeled"), "label change"),
    **dict.fromkeys(("assigned", "unassigned", "triaged", "locked"), "triage step"),
    **dict.fromkeys(("review_requested", "review_unrequested"), "review request"),
    **dict.fromkeys(("draft", "ready"), "draft change"),
}
KINDS = (
    SignalKind(
        name="issue",
        noun="issue",
        seen_by=("watcher", "librarian", "dreamer"),
        read_by_daydream=True,
        read_by_meditation=True,
    ),
    SignalKind(name="pull", noun="pull request", seen_by=("dreamer",), read_by_daydream=True, read_by_meditation=True),
    SignalKind(name="comment", noun="comment", seen_by=("watcher", "librarian"), read_by_meditation=True),
    *(SignalKind(name=name, noun=noun) for name, noun in _NOUNS.items()),
)
MERGE = SignalKind(name="closed", noun="merge", seen_by=("watcher", "dreamer"))
"""The close that merges a pull request. It is shown as a commit is, since it tells what has changed."""

_SECOND = timedelta(seconds=1)
_MOST_QUOTES_CHECKED = 100


def intake_for(reading: Reading, trust: TrustLookup, news_from: datetime) -> Intake:
    """Returns what takes in the threads of the repository that `trust` is about."""
    repo = trust.repo

    def is_by_bot(step: Event) -> bool:
        """A step carries no marker, so it is matched to the outbox."""
        writes = reading.writes_by_subject.get(step.subject, [])
        doer = User(login=step.actor)
        return any(_could_have_caused(write, step) for write in writes) and trust.tracker.is_self(doer)

    return Intake(reading.world, repo, reading.now, reading.watched_since(repo), news_from, is_by_bot, trust.judge_step)


@dataclass
class ThreadSense:
    """Reads one repository's threads in one run."""

    forge: Forge
    repo: str
    trust: TrustLookup
    reading: Reading
    _own_openings: dict[int, Post] = field(default_factory=dict)
    _openings: dict[int, Post] = field(default_factory=dict)
    """Those of people's Issues, whole, since one may address the bot."""

    @cached_property
    def _sync(self) -> Sync:
        news_from = self.reading.history_start(self.repo)
        return self.reading.cursors.threads.setdefault(self.repo, Sync(news_from=news_from))

    @cached_property
    def _reader(self) -> ThreadReader:
        reading = self.reading
        return ThreadReader(
            Batches(self.forge, self.repo, reading.count_request),
            self._sync,
            reading.world.storage,
            receiver=self,
            now=reading.now,
            is_late=lambda: not reading.deadline.left,
            ignored=frozenset([reading.status_number] if self.trust.takes_commands else []),
            read_numbers=reading.threads_read[self.repo],
        )

    @cached_property
    def _intake(self) -> Intake:
        return intake_for(self.reading, self.trust, self._sync.news_from)

    def read(self, repository: Repository, touched: set[int]) -> bool:
        """Reads what has changed, and then history. Returns whether every change has been read.

        It is not established that an edited comment moves its thread's time of update, so `touched` are read too.
        """
        reading = self.reading
        reader = self._reader
        has_listed = False
        with reading.source(self.repo, "threads"):
            reader.enqueue(self._cited(reading.needed_by_answers()), Priority.NEEDED)
            reader.enqueue(self._stored(touched), Priority.CHANGED)
            self._enqueue_daily()
            if not repository.has_discussions:
                reader.end_all("discussion")
            reader.find_changes(kinds_in(repository), self._cited(reading.shown))
            has_listed = True
            reader.read()
            if not self._sync.has_history and reader.is_done:
                reader.read_the_migrated()
                self._sync.has_history = True
                reading.added += self._intake.note_whole_history()
        reading.cursor_advanced |= reader.has_made_headway
        reading.notices += reader.notices()
        return has_listed and reader.has_every_change

    def read_again(self, cited: list[Evidence]) -> None:
        """Reads these threads now, unless this run has."""
        with self.reading.source(self.repo, "threads"):
            self._reader.enqueue(self._cited(cited), Priority.NEEDED)
            self._reader.read(up_to=Priority.NEEDED)

    def timeline(self, kind: ThreadKind, number: int, opening: Post) -> Timeline:
        def trust_of(post: Post) -> Trust:
            if post is not opening and self.forge.is_own(self.repo, post):
                return "bot"
            return self.trust.of_post(post, background=post.created_at < self.reading.watched_since(self.repo))

        is_own = self.forge.is_own(self.repo, Issue(number=number, **dict(opening)))
        if is_own and self.trust.takes_commands:
            self._own_openings[number] = opening
        elif kind == "issue" and self.trust.takes_commands:
            self._openings[number] = opening
        earlier = self.reading.world.storage.get(self.repo, number)
        return Timeline(
            repo=self.repo, number=number, kind=kind, opening=opening, is_own=is_own, trust_of=trust_of, earlier=earlier
        )

    def take(self, threads: list[Thread]) -> None:
        for thread in threads:
            if opening := self._openings.pop(thread.number, None):
                self._hear_body(thread, opening)
        self.reading.added += self._intake.take(threads)
        for thread in threads:
            if (opening := self._own_openings.get(thread.number)) and thread.last_state is None:
                labels = [Label(name=label) for label in thread.labels]
                self.reading.note_own_post(self.repo, Issue(number=thread.number, labels=labels, **dict(opening)))

    def _hear_body(self, thread: Thread, opening: Post) -> None:
        """Adds the command or the talk with which a writer has opened an Issue, if that text is new to the bot."""
        reading = self.reading
        stored = reading.world.storage.get(self.repo, thread.number)
        is_new = stored is None or stored.opened.fingerprint not in ("", thread.opened.fingerprint)
        if not is_new or thread.opened.trust != "writer" or is_from_the_past(reading, self.repo, opening):
            return
        post = post_on_thread(self.repo, thread.number, opening, IN_THE_BODY)
        post.at = opening.updated_at if stored else opening.created_at
        signal = hear_opening(reading, post, thread.title, opening.body)
        if signal and "bare" not in signal.facts and self.trust.can_write(post.actor):
            reading.signals.append(as_latest_version(reading, signal))

    def _enqueue_daily(self) -> None:
        """In the day's first run, reads again what the brief shows, and tries again what could not be read."""
        today = self.reading.now.astimezone(self.reading.settings.zone).date()
        if self._sync.front_read_on != today:
            self._sync.front_read_on = today
            self._reader.enqueue(self._cited(self.reading.on_the_front() + self._quoted()), Priority.CHANGED)
            self._reader.retry_unread()

    def _quoted(self) -> list[Evidence]:
        """Returns the threads that the brief quotes, and that have no mark by which a deletion would show."""
        threads = [each.evidence[0] for each in FINDINGS.view(self.reading.world.store).open if each.quote]
        return [thread for thread in threads if thread.number not in self._sync.marks][-_MOST_QUOTES_CHECKED:]

    def _cited(self, evidence: list[Evidence]) -> Threads:
        return {piece.number: piece.thread_kind for piece in evidence if piece.number and piece.repo == self.repo}

    def _stored(self, numbers: set[int]) -> Threads:
        storage = self.reading.world.storage
        storage.prefetch(self.repo, numbers)
        threads = [storage.get(self.repo, number) for number in numbers]
        return {thread.number: thread.kind for thread in threads if thread}


def _could_have_caused(write: Write, step: Event) -> bool:
    """Says whether the write takes this kind of step, and was claimed when the step was taken."""
    if verb_named(write.action.verb).causes_event != step.kind:
        return False
    if write.claimed_at is None or write.claimed_until is None:
        return False
    return write.claimed_at - _SECOND <= step.at <= write.claimed_until
