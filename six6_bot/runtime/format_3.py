"""The migration to format 3, which folds the signals about threads into threads, once.

Earlier formats kept a signal for each thing that happened, with its text and untyped `facts`, and a catalogue of all
issues beside them. Events keep the ids and the places of their signals, so findings, questions and facts still cite
them, and nothing that was handled is new again.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, cast, get_args

from six6_bot.modules import assessing
from six6_bot.protocol.base import Record, Time, time_of
from six6_bot.protocol.forge import BEFORE_GITHUB
from six6_bot.protocol.signals import LOCAL, OPENINGS, Signal, thread_subject
from six6_bot.protocol.sync import Sync, ThreadKind
from six6_bot.runtime.old_ci import fold_ci
from six6_bot.runtime.old_questions import update_questions
from six6_bot.runtime.old_queues import move_queues
from six6_bot.runtime.old_thoughts import gather_thoughts
from six6_bot.runtime.sensing import keep_standing
from six6_bot.sources.github.announcements import RELEASE
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, HEALTH, POSITIONS, REMINDERS, STATUS_ISSUE, THREADS_FOLDER, dead_letter
from six6_bot.store.journal import shards
from six6_bot.store.records import Lines
from six6_bot.threads.assessment import Assessment, LearnedSeverity
from six6_bot.threads.erasure.removals import Removal, removals_between
from six6_bot.threads.erasure.sweep import erase
from six6_bot.threads.event import Event, PostKind, StepKind
from six6_bot.threads.posts.speech import Act, speech_of
from six6_bot.threads.reader import listings_of_the_past
from six6_bot.threads.storage import ThreadStorage
from six6_bot.threads.thread import Checks, Thread, reviewers_by
from six6_bot.threads.timeline import gone, step
from six6_bot.views.front_file import FRONT

_EVENT_KINDS = (*OPENINGS, *get_args(PostKind), *get_args(StepKind))
_STATE_KINDS = ("edited", "fields", "pull_status")
"""The kinds of signal that only said how a thread stood."""
_FACTS_OF_THE_TEXT = ("fatal", "trace", "affirms", "blame", "suspects", "lacks")
_OLD_SOURCES = (
    "issues", "events", "open threads", "unread threads", "pull requests", "mergers", "discussions", "catalogue",
    "default branch", "cancelled runs", "failed jobs", "second tries",
)  # fmt: skip


class _CatalogueEntry(Record):
    repo: str
    number: int
    at: Time
    title: str
    words: str = ""
    trace: str = ""
    cue: str = ""
    labels: list[str] = []
    closed: str = ""
    closed_at: Time | None = None
    duplicate_of: int = 0
    handled_by: str = ""


class _OldAssessment(Record):
    subject: str
    originals: tuple[int, ...] = ()
    looks_like: dict[str, Any] | None = None
    labels: tuple[str, ...] = ()
    severe: LearnedSeverity | None = None
    false_alarms: tuple[str, ...] = ()


_CARRIED = Lines("data/signals/carried.jsonl", Signal)
_ASSESSMENTS = Lines("data/assessments.jsonl", _OldAssessment)


def from_format_2(store: Store) -> None:
    """Stages the threads, the journal without posts' text, and the cursors from which the reading goes on."""
    catalogue_names = store.names("data/catalogue/*.jsonl")
    store.prefetch([*catalogue_names, *(shard.name for shard in shards(store))])
    catalogue = [Lines(name, _CatalogueEntry) for name in catalogue_names]
    entries = [entry for file in catalogue for entry in file.load(store)]
    by_id = {signal.id: signal for file in [_CARRIED, *shards(store)] for signal in file.load(store)}
    signals = sorted(by_id.values(), key=lambda signal: signal.seq)
    latest = max((signal.at for signal in signals), default=BEFORE_GITHUB)

    threads, removals = _fold(signals, entries)
    for old in _ASSESSMENTS.load(store):
        if old.subject in threads and not threads[old.subject].is_gone:
            looks_like = (old.looks_like or {}).get("number", 0)
            threads[old.subject].assessment = Assessment(
                old.originals, looks_like, old.labels, old.severe, old.false_alarms
            )
    status = STATUS_ISSUE.view(store)
    threads.pop(thread_subject(status.repo, status.number), None)  # It is never read, so no deletion there would show.
    ThreadStorage(store).save(list(threads.values()))
    for shard in shards(store):
        shard.save(store, [_in_the_journal(signal) for signal in shard.load(store)])
    keep_standing(store, list(map(_with_its_state, signals)))
    update_questions(store)
    gather_thoughts(store)
    move_queues(store)
    _drop_turns(store)
    _date_announcements(store)
    _delete(store, [_CARRIED, _ASSESSMENTS, *catalogue], latest)
    store.delete("data/edits.json")
    positions = POSITIONS.load(store)
    positions.readers[assessing.READER] = positions.readers.pop("catalogue", 0)
    POSITIONS.save(store, positions)
    _update_cursors(store, signals)
    fold_ci(store, signals)
    if removals:
        standing = [_in_the_journal(signal) for signal in signals]
        erase(store, removals, list(threads.values()), standing, now=latest)


def _delete(store: Store, files: list[Lines[Any]], now: Time) -> None:
    """Deletes files that are folded into the threads. A line that could not be read is in none, so it is set aside."""
    for file in files:
        for damage in file.damage(store):
            dead_letter(store, THREADS_FOLDER, damage.data.decode(errors="backslashreplace"), str(damage), now)
        store.delete(file.name)


def _date_announcements(store: Store) -> None:
    """Format 2 noted only that a reminder had been announced, and not when. Of other dates it noted nothing."""
    last_run = time_of(HEALTH.view(store).updated_at) or BEFORE_GITHUB
    stored = REMINDERS.load(store)
    for reminder in stored.reminders:
        was_announced = (reminder.model_extra or {}).pop("announced", False)
        if was_announced or (reminder.kind != "asked" and reminder.due <= last_run):
            reminder.noticed_at = reminder.due
    REMINDERS.save(store, stored)


def _drop_turns(store: Store) -> None:
    """A line keeps when it changed and how it stood on the front. Format 2 also counted its turns there."""
    if store.exists(FRONT.name):
        front = FRONT.load(store)
        for place in front.places.values():
            for name in ("on_since", "running_since", "left_at", "turns", "next_turn_at", "rests", "barred_until"):
                (place.model_extra or {}).pop(name, None)
        FRONT.save(store, front)


def _with_its_state(signal: Signal) -> Signal:
    """A release had no state. Without one it would age out, and an older release would pass for the last."""
    return signal.model_copy(update={"state": RELEASE.lasting_state}) if signal.kind == RELEASE.name else signal


def _in_the_journal(signal: Signal) -> Signal:
    """Returns a signal about a thread as one that only points to it."""
    if not signal.is_about_thread or signal.kind not in (*_EVENT_KINDS, *_STATE_KINDS):
        return signal
    pointer = signal.model_dump(include={"id", "seq", "kind", "at", "repo", "subject", "number", "background"})
    return Signal(**pointer | ({"kind": "changed"} if signal.kind in ("fields", "pull_status") else {}))


def _update_cursors(store: Store, signals: list[Signal]) -> None:
    """Each repository is listed from where its issues were, and all that is stored is read again, the open first."""
    cursors = CURSORS.load(store)
    cursors.talk_after = max((signal.at for signal in signals if signal.kind == "comment"), default=None)
    (cursors.model_extra or {}).pop("working_from", None)
    for repo, started in cursors.started.items():
        old = {name: cursors.sources.pop(f"{repo}:{name}", None) for name in _OLD_SOURCES}
        if runs := cursors.sources.get(f"{repo}:runs"):  # What only this cursor knew of CI is read again.
            runs.since = None
            runs.seen = {}
        if old["issues"] is None or repo == LOCAL:
            continue
        since = old["issues"].since or started
        sync = Sync(news_from=since, since={"issue": since, "pull": since})
        sync.listings = [*listings_of_the_past("issue", since), *listings_of_the_past("pull", since)]
        cursors.threads[repo] = sync
    for cursor in cursors.sources.values():
        for name in ("resume_newest", "unread_before", "pulls"):
            (cursor.model_extra or {}).pop(name, None)
    CURSORS.save(store, cursors)


def _fold(signals: list[Signal], entries: list[_CatalogueEntry]) -> tuple[dict[str, Thread], list[Removal]]:
    """Returns the threads by their subjects, and the texts that were already known to be edited or gone."""
    signals_by_subject = defaultdict(list)
    addresses = {}
    for signal in signals:
        if signal.is_about_thread and signal.kind in (*_EVENT_KINDS, *_STATE_KINDS):
            signals_by_subject[signal.subject].append(signal)
        if signal.is_about_thread and signal.kind == "issue":
            addresses[signal.repo] = signal.url
    entry_by_subject = {thread_subject(entry.repo, entry.number): entry for entry in entries}
    threads = {}
    removals = []
    for subject in dict.fromkeys([*entry_by_subject, *signals_by_subject]):
        repo, _, number = subject.rpartition("#")
        url = re.sub(r"(?<!\d)\d++(?=(?:\.md)?$)", number, addresses.get(repo, f"https://github.com/{repo}/issues/0"))
        fold = _Fold(repo, int(number), url)
        if entry := entry_by_subject.get(subject):
            fold.take_entry(entry)
        for signal in sorted(signals_by_subject[subject], key=lambda signal: (signal.kind not in OPENINGS, signal.at)):
            fold.take(signal)
        thread = fold.thread()
        if thread.last_state and thread.is_gone:
            fold.earlier_versions.append(thread)
            thread = gone(thread, thread.last_state.at)
        threads[subject] = thread
        for earlier in fold.earlier_versions:
            removals += removals_between(earlier, thread)
    return threads, removals


@dataclass
class _Fold:
    """Adds up what an earlier format knew of one thread."""

    repo: str
    number: int
    url: str
    title: str = ""
    cue: str = ""
    rewritten_at: Time | None = None
    opening: Event | None = None
    events: dict[str, Event] = field(default_factory=dict)
    labels: dict[str, None] = field(default_factory=dict)
    state: dict[str, str | int | bool] = field(default_factory=dict)
    """The last value of each fact about the thread as a whole."""
    entry_closing: Event | None = None
    earlier_versions: list[Thread] = field(default_factory=list)

    def take_entry(self, entry: _CatalogueEntry) -> None:
        self.title = entry.title
        self.cue = entry.cue
        self.opening = Event(kind="issue", at=entry.at, excerpt=entry.words, trace=entry.trace, background=True)
        self.labels = dict.fromkeys(entry.labels)
        self.state = {"comments_unread": True}
        if entry.closed:
            self.entry_closing = step("closed", entry.closed_at or entry.at, entry.closed)
            self.entry_closing.original = entry.duplicate_of
            self.entry_closing.background = True
            self.state["assignees"] = entry.handled_by

    def take(self, signal: Signal) -> None:
        if signal.kind in OPENINGS:
            self._take_opening(signal)
        elif signal.kind == "edited":
            if self.opening:
                earlier = Thread(repo=self.repo, number=self.number, title=self.title, events=[replace(self.opening)])
                self.earlier_versions.append(earlier)
            self.title = signal.title
            self.rewritten_at = signal.at
            if self.opening and signal.facts.get("new_text"):
                _set_text(self.opening, signal)
        elif signal.kind in _EVENT_KINDS:
            event = _as_event(signal)
            self.events[event.key] = event
        if signal.kind in ("labeled", "unlabeled"):
            self.labels.pop(signal.state, None)
        if signal.kind == "labeled":
            self.labels[signal.state] = None
        if "labels" in signal.facts:
            self.labels = dict.fromkeys(str(signal.facts["labels"]).splitlines())
        self.state |= signal.facts

    def _take_opening(self, signal: Signal) -> None:
        self.url = signal.url
        self.title = signal.title
        self.opening = _as_event(signal)
        self.state.pop("comments_unread", None)
        if signal.facts.get("first_contribution"):
            self.opening.association = "FIRST_TIME_CONTRIBUTOR"
        if signal.facts.get("has_contributed"):
            self.opening.association = "CONTRIBUTOR"
        if signal.facts.get("triaged"):  # By somebody unknown, at an unknown time.
            triage = step("triaged", signal.at)
            triage.trust = "member"
            self.events[triage.key] = triage

    def thread(self) -> Thread:
        """No opening was read of the bot's own Issues, so a thread without one counts as such until it is read."""
        events = sorted(self.events.values(), key=lambda event: (event.at, event.seq))
        if self.entry_closing and not any(event.kind in ("closed", "reopened") for event in events):
            events = sorted([*events, self.entry_closing], key=lambda event: event.at)
        is_pull = any(event.kind in ("review", "pushed") or event.state == "merged" for event in events)
        unread = Event(kind="pull" if is_pull else "issue", at=events[0].at if events else BEFORE_GITHUB, trust="bot")
        events = [self.opening or unread, *events]
        conflicts = self.state.get("conflicts")
        return Thread(
            repo=self.repo,
            number=self.number,
            url=self.url,
            title=self.title,
            labels=tuple(self.labels),
            assignees=tuple(str(self.state.get("assignees", "")).split()),
            is_own=self.opening is None,
            coverage="partial" if self.state.get("comments_unread") else "whole",
            is_draft=bool(self.state.get("draft")),
            checks=cast(Checks, self.state.get("checks", "")),
            has_conflicts=None if conflicts is None else bool(conflicts),
            fixes=tuple(map(int, str(self.state.get("fixes", "")).split())),
            reviewers=reviewers_by(events),
            cue=self.cue,
            rewritten_at=self.rewritten_at,
            events=events,
        )


def _as_event(signal: Signal) -> Event:
    kind = "ready" if signal.kind == "draft" and not signal.facts.get("draft") else signal.kind
    event = Event(
        kind=cast(ThreadKind | PostKind | StepKind, kind),
        key=signal.id.removeprefix(signal.subject).removesuffix(":dismissed"),
        at=signal.at,
        actor=signal.actor,
        trust=signal.trust,
        state=signal.state,
        seq=signal.seq,
        background=signal.background,
        anchor=signal.url.partition("#")[2],
        refs=tuple(signal.refs),
        original=int(signal.facts.get("duplicate_of", 0)),
        may_be_answer=bool(signal.facts.get("may_be_answer")),
    )
    _set_text(event, signal)
    if "does" in signal.facts:
        event.acts = tuple(map(Act, str(signal.facts["does"]).split()))
        event.addresses = tuple(str(signal.facts.get("addresses", "")).split())
    elif kind in get_args(PostKind):  # Format 1 noted nothing, so the excerpt has to do.
        event.acts, event.addresses = speech_of(signal.excerpt)
    return event


def _set_text(event: Event, signal: Signal) -> None:
    facts = {name: str(signal.facts.get(name, "")) for name in _FACTS_OF_THE_TEXT}
    event.excerpt = signal.excerpt
    event.fatal = facts["fatal"]
    event.trace = facts["trace"]
    event.affirms = facts["affirms"]
    event.blame = facts["blame"]
    event.suspects = tuple(facts["suspects"].split())
    event.lacks = tuple(facts["lacks"].split())
