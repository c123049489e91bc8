"""Runs the senses and stores what is new."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from six6_bot.agent.personas import ASSISTANT
from six6_bot.modules import Context
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.own_posts import StrayPost
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.signals import HISTORY, LOCAL, Signal
from six6_bot.reading import Reading, ReadsThreads, Sense
from six6_bot.runtime.hearing import hand_over
from six6_bot.sources.github.own_workflows import WORKFLOWS
from six6_bot.sources.observations import observation_signal
from six6_bot.sources.registry import kind_of
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, DECISIONS, FINDINGS, STANDING
from six6_bot.text.phrases import count, listing
from six6_bot.views.front_file import FRONT

_MOST_CITED_SIGNALS = 10


@dataclass
class Sensed:
    """What this run's readings have found out, and no file holds."""

    signals: list[Signal] = field(default_factory=list)
    caught_up: set[str] = field(default_factory=set)
    stray_posts: list[StrayPost] = field(default_factory=list)
    threads_read: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The numbers of the threads that were read from GitHub, by repository."""


def sense(context: Context, sensed: Sensed, senses: Sequence[Sense], deadline: Deadline) -> list[Thought]:
    """Reads every sense and the inbox's observations, stores the new signals, and returns what to say about them."""
    # The inbox goes first, so that a step which starts over for a bad task has read nothing twice.
    observations: list[Signal] = []
    inbox_thoughts = context.process_inbox(lambda task: _add_observation(observations, task, context.now))
    reading = _start_reading(context, sensed, deadline)
    for each_sense in senses:
        try:
            each_sense.read(reading)
        except Exception as error:
            message = f"A sense failed ({type(error).__name__}: {error})"
            reading.notices.append(Notice("senses", "error", message, "Please report this as a bug."))
    reading.signals += observations
    context.notices.extend(reading.notices)
    sensed.caught_up |= reading.caught_up
    sensed.stray_posts += reading.stray_posts
    new = _store(context, reading)
    sensed.signals += new
    access_thoughts = [Thought(line) for line in reading.access_news]
    read_thoughts = [thought.as_bookkeeping() for thought in _describe_reading(context, reading, new)]
    return access_thoughts + read_thoughts + inbox_thoughts


def read_before_showing(
    context: Context,
    sensed: Sensed,
    senses: Sequence[Sense],
    deadline: Deadline,
    findings: list[Finding],
    writes: list[Write],
) -> list[Thought]:
    """Reads the threads that new findings cite or that posts link to, since they may have been edited."""
    asked = {write.decision for write in writes if write.attention}
    questions = [decision.finding for decision in DECISIONS.view(context.store) if decision.id in asked]
    cited = _threads_cited(findings + questions) + _threads_linked(context, writes)
    cited = [piece for piece in cited if piece.number not in sensed.threads_read[piece.repo]]
    if not cited:
        return []
    reading = _start_reading(context, sensed, deadline)
    for each_sense in senses:
        if isinstance(each_sense, ReadsThreads):
            each_sense.read_again(reading, cited)
    new = _store(context, reading)
    return [thought.as_bookkeeping() for thought in _describe_reading(context, reading, new) if new]


def _store(context: Context, reading: Reading) -> list[Signal]:
    """Stages the new signals and the cursors. Adding to the journal loads it, which an idle run need not pay for."""
    journal = context.world.journal
    new = reading.added + (journal.add(reading.signals, context.now) if reading.signals else [])
    keep_standing(context.store, new)
    hand_over(context, new)
    reading.cursors.head = journal.head
    if new:
        reading.cursors.horizon = journal.horizon
    CURSORS.save(context.store, reading.cursors)
    return new


def keep_standing(store: Store, new_signals: list[Signal]) -> None:
    """Keeps the last signal of whatever still stands, such as an open alert, so that a run sees it at any age."""
    lasting = [signal for signal in new_signals if kind_of(signal).lasting_state]
    if lasting:
        latest = {(signal.kind, signal.subject): signal for signal in [*STANDING.view(store), *lasting]}
        STANDING.save(store, [signal for signal in latest.values() if signal.state == kind_of(signal).lasting_state])


def _threads_cited(findings: list[Finding]) -> list[Evidence]:
    cited = [piece for finding in findings for piece in finding.evidence if piece.number]
    return list({piece.subject: piece for piece in cited}.values())


def _threads_linked(context: Context, writes: list[Write]) -> list[Evidence]:
    """Returns people's threads to which these posts link. Whatever a post quotes, it links to."""
    text = "\n".join(write.action.body for write in writes)
    threads = []
    for repo in CURSORS.view(context.store).threads:
        numbers = set(re.findall(rf"(?i)/{re.escape(repo)}/(?:issues|pull|discussions)/(\d{{1,9}})\b", text))
        threads += [context.world.storage.get(repo, int(number)) for number in sorted(numbers)]
    return [Evidence.of(thread.opened, "") for thread in threads if thread and not thread.is_own]


def _on_the_front(context: Context) -> list[Evidence]:
    places = FRONT.view(context.store).places
    subjects = {key for key, place in places.items() if place.is_on_the_front}
    findings = FINDINGS.view(context.store).open
    return _threads_cited([each for each in findings if each.evidence and each.evidence[0].subject in subjects])


def _start_reading(context: Context, sensed: Sensed, deadline: Deadline) -> Reading:
    return Reading(
        now=context.now,
        settings=context.settings,
        deadline=deadline,
        cursors=CURSORS.load(context.store),
        world=context.world,
        has_model=context.agent.has_model(ASSISTANT) and not context.is_paused,
        on_the_front=lambda: _on_the_front(context),
        threads_read=sensed.threads_read,
        health_checks={WORKFLOWS} if context.wants_check(WORKFLOWS) else set(),
    )


def _add_observation(signals: list[Signal], task: Task, now: datetime) -> list[Thought]:
    """Adds the task's signal. It needs no thought of its own, since it is counted with the other signals."""
    signals.append(observation_signal(task, now))
    return []


def _describe_reading(context: Context, reading: Reading, new: list[Signal]) -> list[Thought]:
    """Returns a thought if the reading is worth a commit. Without one, the cursors are not saved."""
    newly_watched = [repo for repo in reading.new_repos if repo != LOCAL]
    if newly_watched:
        message = f"Began to watch {listing(newly_watched)}"
        if new:
            message += f", and read {_count_by_kind(new)}"
        return [Thought(message)]
    if len(new) == 1 and new[0].title:
        return [Thought(f"Read {_count_by_kind(new)}: {new[0].title}", [context.world.cite(new[0])])]
    if new:
        ids = [signal.id for signal in new[:_MOST_CITED_SIGNALS] if signal.kind != HISTORY]
        evidence = [context.world.cite(news, news.kind) for news in map(context.world.find, ids) if news]
        return [Thought(f"Read {_count_by_kind(new)}", evidence)]
    if reading.cursor_advanced:
        return [Thought("Read on, and found nothing new")]
    if LOCAL in reading.new_repos:
        # Its cursor must be saved, or its first comment would pass for background.
        return [Thought("Began to watch the local tracker")]
    return []


def _count_by_kind(signals: list[Signal]) -> str:
    """Returns a phrase such as "3 comments and 1 pull request"."""
    counts = Counter(kind_of(signal).noun for signal in signals)
    return listing(count(number, noun) for noun, number in counts.most_common())
