"""Runs the senses and stores what is new."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from six6_bot.modules import Context
from six6_bot.modules.autoloop.commands import answer_commands, text_commands
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.signals import LOCAL, Signal, item_subject
from six6_bot.senses.observations import observation_signal
from six6_bot.senses.reading import ChecksIssues, Reading, Sense
from six6_bot.senses.registry import kind_of
from six6_bot.senses.workflows import WORKFLOWS
from six6_bot.store.files import CURSORS, DECISIONS, FINDINGS, SEEDS
from six6_bot.text.phrases import count, listing

_MOST_CITED_SIGNALS = 10


def sense(context: Context, senses: Sequence[Sense], deadline: Deadline) -> list[Thought]:
    """Reads every sense and the inbox's observations, stores the new signals, and returns what to say about them."""
    # The inbox goes first, so that a step which starts over for a bad task has read nothing twice.
    observations: list[Signal] = []
    inbox_thoughts = context.process_inbox("senses", lambda task: _add_observation(observations, task, context.now))
    reading = _start_reading(context, deadline)
    for each_sense in senses:
        try:
            each_sense.read(reading)
        except Exception as error:
            message = f"A sense failed ({type(error).__name__}: {error})"
            reading.notices.append(Notice("senses", "error", message, "Please report this as a bug."))
    reading.signals += observations
    context.notices += reading.notices
    context.caught_up |= reading.caught_up
    context.newly_catalogued |= reading.newly_catalogued
    context.stray_posts += reading.stray_posts
    log = context.world.log
    if reading.echoes and (reading.has_news or context.jobs_with_thoughts):
        reading.signals += reading.echoes
    # Adding to the log loads the whole working set, which an idle run need not pay for.
    new = log.add(reading.signals, context.now) if reading.signals else []
    reading.cursors.head = log.head
    CURSORS.save(context.store, reading.cursors)
    access_thoughts = [Thought(line) for line in reading.access_news]
    read_thoughts = [thought.as_bookkeeping() for thought in _describe_reading(context, reading, new)]
    return access_thoughts + read_thoughts + inbox_thoughts


def check_before_asking(
    context: Context, senses: Sequence[Sense], deadline: Deadline, findings: list[Finding]
) -> list[Thought]:
    """Stores a close for each of these findings' issues that was deleted or transferred since it was read."""
    issues = _main_issues(findings)
    if not issues:
        return []
    reading = _start_reading(context, deadline)
    for each_sense in senses:
        if isinstance(each_sense, ChecksIssues):
            each_sense.check_exist(reading, issues)
    new = context.world.log.add(reading.signals, context.now)
    return [Thought(f"{context.world.label(signal)} was moved or deleted") for signal in new]


def _main_issues(findings: list[Finding]) -> list[Evidence]:
    """Returns the issue or pull request that each finding is about, where it is about one."""
    main = [finding.evidence[0] for finding in findings if finding.evidence]
    issues = [piece for piece in main if piece.number and piece.subject == item_subject(piece.repo, piece.number)]
    return list({issue.subject: issue for issue in issues}.values())


def _shown_issues(context: Context) -> list[Evidence]:
    """Returns the issues in the brief, with the open questions and the severe reports first.

    An idle run can store no place in the list, so the order is shuffled by the time, and each gets its turn.
    """
    pending = [decision for decision in DECISIONS.view(context.store) if decision.pending]
    findings = [*FINDINGS.view(context.store).open, *(decision.finding for decision in pending)]
    questions = [
        Evidence(id=decision.id, subject=decision.subject, label="", url=decision.url, at=decision.raised_at)
        for decision in pending
        if decision.status == "open" and decision.on_own_issue
    ]
    weighty = questions + _main_issues([finding for finding in findings if finding.severe])
    weighty_subjects = {issue.subject for issue in weighty}
    issues = questions + _main_issues(findings)
    return sorted(issues, key=lambda issue: (issue.subject not in weighty_subjects, digest(issue.subject, context.now)))


def _start_reading(context: Context, deadline: Deadline) -> Reading:
    store = context.store
    open_decisions = [decision for decision in DECISIONS.view(store) if decision.status == "open"]
    return Reading(
        now=context.now,
        settings=context.settings,
        deadline=deadline,
        cursors=CURSORS.load(store),
        world=context.world,
        bot_writes=context.outbox.writes(),
        idea_issues=[seed.planting for seed in SEEDS.view(store) if seed.planting],
        open_questions={decision.issue_number for decision in open_decisions if decision.on_own_issue},
        asked_subjects={decision.subject for decision in open_decisions},
        list_shown=lambda: _shown_issues(context),
        health_checks={WORKFLOWS} if context.wants_check(WORKFLOWS) else set(),
        answer_commands=answer_commands(),
        text_commands=text_commands(),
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
        evidence = [context.world.cite(signal, signal.kind) for signal in new[:_MOST_CITED_SIGNALS]]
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
