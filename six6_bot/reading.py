"""Defines what a sense is, and the state that all senses share while one run reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Protocol, TypeVar, runtime_checkable

from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Level, Notice, RateLimited, as_failure
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.forge import BEFORE_GITHUB, Comment, Issue, Page
from six6_bot.protocol.outbox import NEEDS_DECISION, Receipt, Write, marker_in
from six6_bot.protocol.own_posts import PROOF_ID, StrayPost
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.seeds import Planting
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import ACCESS, TALK, Cursor, Cursors, Signal, thread_subject
from six6_bot.store.files import DECISIONS, FINDINGS, OUTBOX, SEEDS, STATUS_ISSUE
from six6_bot.store.journal import Journal
from six6_bot.threads.world import World

T = TypeVar("T")


class OutOfRequests(Exception):
    """Stops a source that has had its share of this run. Its cursor stays where the reading stopped."""


@dataclass
class Reading:
    """One pass over the senses: what they are given, what they collect, and how many requests they may make."""

    now: datetime
    settings: Settings
    deadline: Deadline
    cursors: Cursors
    world: World
    """The project as earlier runs left it."""
    has_model: bool = False
    """Whether there is a model to talk with, and no pause."""
    on_the_front: Callable[[], list[Evidence]] = list
    """Gives the threads that the front of the brief names."""
    threads_read: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The numbers of the threads that this run has read, by repository."""
    health_checks: set[str] = field(default_factory=set)
    """The health checks that are worth a request in this run."""

    signals: list[Signal] = field(default_factory=list)
    """What the senses have read. The journal drops the ones whose id it already has."""
    added: list[Signal] = field(default_factory=list)
    """The signals about threads, which are in the journal already."""
    notices: list[Notice] = field(default_factory=list)
    new_repos: list[str] = field(default_factory=list)
    """The repositories, calendars, feeds and commands that this run is the first to read."""
    caught_up: set[str] = field(default_factory=set)
    """The repositories whose issues, comments and events were read up to the present."""
    access_news: list[str] = field(default_factory=list)
    """A line for each repository that has stopped being readable, or is readable again."""
    labelled_subjects: set[str] = field(default_factory=set)
    """The open issues with the label `needs-decision`. Only a first reading lists them."""
    stray_posts: list[StrayPost] = field(default_factory=list)
    cursor_advanced: bool = False
    """A cursor moved far enough to be worth a commit even without a signal."""

    _requests_for_source: int = 0
    _rate_limited: bool = False
    _must_finish: bool = False

    @property
    def journal(self) -> Journal:
        """The signals that earlier runs stored."""
        return self.world.journal

    @property
    def has_news(self) -> bool:
        """Whether the run will make a commit, so that it is not idle. An edited comment, for one, is no news."""
        if self.cursor_advanced or self.new_repos or self.added:
            return True
        return any(self.journal.get(signal.id) is None for signal in self.signals)

    # What the bot has done, and waits for

    @property
    def bot_writes(self) -> list[Write]:
        return OUTBOX.view(self.world.store)

    @property
    def idea_issues(self) -> list[Planting]:
        return [seed.planting for seed in SEEDS.view(self.world.store) if seed.planting]

    @property
    def status_number(self) -> int:
        return STATUS_ISSUE.view(self.world.store).number

    @cached_property
    def _asked(self) -> dict[str, Decision]:
        """The open questions by the subject of their issue, which may be a person's."""
        return {each.subject: each for each in DECISIONS.view(self.world.store) if each.status == "open"}

    @property
    def open_questions(self) -> set[int]:
        """The numbers of the bot's own Issues in which it waits for an answer."""
        return {decision.issue_number for decision in self._asked.values() if decision.on_own_issue}

    @cached_property
    def shown(self) -> list[Evidence]:
        """The bot's open questions, and the thread that each line of the brief is about."""
        store = self.world.store
        pending = [decision for decision in DECISIONS.view(store) if decision.pending]
        findings = [*FINDINGS.view(store).open, *(decision.finding for decision in pending)]
        questions = [
            Evidence(id=decision.id, subject=subject, label="", url=decision.url, at=decision.raised_at)
            for subject, decision in self._asked.items()
            if decision.on_own_issue
        ]
        return questions + [piece for finding in findings for piece in finding.evidence[:1] if piece.number]

    @cached_property
    def writes_by_subject(self) -> dict[str, list[Write]]:
        by_subject = defaultdict(list)
        for write in self.bot_writes:
            by_subject[thread_subject(write.action.repo, write.action.number)].append(write)
        return by_subject

    def needed_by_answers(self) -> list[Evidence]:
        """Returns what the questions are about on which this run has read a command."""
        commands = [each for each in self.signals if each.kind in ("command", TALK) and not self.journal.get(each.id)]
        answered = [self._asked[command.subject] for command in commands if command.subject in self._asked]
        return [evidence for decision in answered for evidence in decision.finding.evidence]

    def note_own_post(self, repo: str, post: Issue | Comment) -> None:
        """Keeps a post of the bot's that may be a question of which the state knows nothing."""
        subject = thread_subject(repo, post.number)
        write_id = marker_in(post.body)
        if write_id is None or write_id == PROOF_ID or subject in self._asked:
            return
        if isinstance(post, Issue):
            # An Issue keeps its label when it is settled, so one that was reopened asks nothing.
            is_open = post.state == "open" and post.state_reason != "reopened"
            may_be_question = is_open and not post.missing_labels([NEEDS_DECISION])
        else:
            may_be_question = subject in self.labelled_subjects
        if may_be_question:
            self.stray_posts.append(StrayPost(write_id, Receipt.of(post), is_issue=isinstance(post, Issue)))

    def awaits_answer(self, repo: str, number: int) -> bool:
        """Says whether the bot has asked on this issue. An answer there counts, even in a first reading."""
        is_stray = any(post.receipt.number == number for post in self.stray_posts)
        return thread_subject(repo, number) in self._asked or is_stray

    # How far a source has been read

    def cursor(self, repo: str, source: str) -> Cursor:
        """Returns the cursor of one source, and creates it if the source is new."""
        if repo not in self.cursors.started:
            self.cursors.started[repo] = self.now
            self.new_repos.append(repo)
        return self.cursors.sources.setdefault(f"{repo}:{source}", Cursor())

    def is_refused(self, repo: str) -> bool:
        """Says whether the repository could not be read at the last try, or must not be."""
        return f"{repo}:{ACCESS}" in self.cursors.sources

    def watched_since(self, repo: str) -> datetime:
        """Returns the time of the first run that read the repository."""
        return self.cursors.started[repo]

    def history_start(self, repo: str) -> datetime:
        """Returns the earliest time that counts. Anything before it was never read, or may have left the journal."""
        return max(self.watched_since(repo) - self.settings.senses.background, self.cursors.horizon or BEFORE_GITHUB)

    # Requests

    @contextmanager
    def source(self, repo: str, name: str, on_failure: Level = "warn") -> Iterator[None]:
        """Gives one source its share of requests, and turns its failure into a notice so that the others go on."""
        self._requests_for_source = 0
        try:
            yield
        except OutOfRequests:
            self.notices.append(Notice("backlog", "info", f"Part of {repo} is still unread", "The next run goes on."))
        except RateLimited as error:
            self._rate_limited = True
            self.notices.append(error.notice("rate limit", "warn"))
        except Exception as error:
            failure = as_failure(error)
            self.notices.append(Notice(f"{repo} {name}", on_failure, f"{repo}: {failure.message}", failure.remedy))

    def count_request(self) -> None:
        """Counts a request that is about to be made, and raises `OutOfRequests` if it must not be."""
        self._requests_for_source += 1
        has_had_its_share = self._requests_for_source > self.settings.senses.requests_per_source
        if self._rate_limited or not self.deadline.left or (has_had_its_share and not self._must_finish):
            raise OutOfRequests

    def all_pages(self, fetch: Callable[[str], Page[T]], most_pages: int = 0) -> list[T]:
        """Returns a whole listing, or its first pages. `fetch` takes a page's link, which is empty for the first."""
        pages: list[Page[T]] = []
        while not pages or (pages[-1].next and len(pages) != most_pages):
            self.count_request()
            pages.append(fetch(pages[-1].next if pages else ""))
        return [item for page in pages for item in page.items]

    @contextmanager
    def without_a_break(self) -> Iterator[None]:
        """Lets a source pass its share to finish one thing, which it might otherwise begin anew in every run."""
        if self._requests_for_source >= self.settings.senses.requests_per_source:
            raise OutOfRequests
        self._must_finish = True
        try:
            yield
        finally:
            self._must_finish = False

    # Changes

    def add_changes(self, cursor: Cursor, present: Mapping[str, Signal]) -> None:
        """Adds a signal for each thing that appeared, changed or went since the last run, and gives it its id.

        This is for a source that lists all that exists now. For each key of `present`, the cursor keeps
        "<fingerprint> <id of the last signal>".
        """
        for key, signal in present.items():
            self._add_if_changed(cursor, key, signal)
        gone = [key for key in cursor.seen if key not in present]
        for key in gone:
            _, _, last_id = cursor.seen.pop(key).partition(" ")
            if last := self.journal.get(last_id):
                ending = {"id": f"{last.id}:closed", "state": "closed", "at": self.now, "background": False}
                self.signals.append(last.model_copy(update=ending))
        cursor.backfilling = False

    def _add_if_changed(self, cursor: Cursor, key: str, signal: Signal) -> None:
        fingerprint = digest(signal.title, signal.state, signal.due, signal.excerpt, length=8)
        last_fingerprint, _, _ = cursor.seen.get(key, "").partition(" ")
        if fingerprint == last_fingerprint:
            return
        signal.id = f"{signal.subject}:{fingerprint}:{self.now:%Y%m%d%H%M%S}"
        signal.background = cursor.backfilling
        cursor.seen[key] = f"{fingerprint} {signal.id}"
        self.signals.append(signal)


class Sense(Protocol):
    """Reads one part of the outside world. Its file declares the kinds of signal that it gives, as `KINDS`."""

    def read(self, reading: Reading) -> None:
        """Adds what is new to `reading.signals`, and moves its cursors."""


@runtime_checkable
class ReadsThreads(Protocol):
    """A sense whose threads can be edited or deleted without a trace in any listing."""

    def read_again(self, reading: Reading, cited: list[Evidence]) -> None:
        """Reads those of these threads that are this sense's, unless this run has."""
