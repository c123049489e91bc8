"""The tick: four threads look at what is new, by rules and by model, and an aggregator keeps what matters."""

from collections import Counter
from typing import NamedTuple

from six6_bot import __version__
from six6_bot.modules import Context
from six6_bot.modules.tick import model_findings, model_threads, strength_history
from six6_bot.modules.tick.aggregator import Aggregator
from six6_bot.modules.tick.rule_findings import RuleRunner
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Finding, Findings, Thought, question_order
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.jobs import THINKING_THREADS
from six6_bot.protocol.limits import QUESTIONS_WAITING
from six6_bot.rules.own.stored import OWN_QUESTIONS_WAITING, is_by_own_rule
from six6_bot.rules.policy.feedback import feedback_kinds
from six6_bot.rules.policy.ripeness import people_for_size
from six6_bot.rules.rule_input import RuleInput
from six6_bot.store.files import (
    DECISIONS,
    FINDINGS,
    INBOX,
    REMINDERS,
    SUBCONSCIOUS,
    advance_reader,
    reader_position,
)


class _Queue(NamedTuple):
    """Where questions wait for the attention budget. Most rules share one, which has no name."""

    rule: str
    length: int


def run(context: Context) -> list[Thought]:
    """Brings the open findings and the subconscious up to date, and hands what needs a question to autoloop."""
    basis = _basis(context)
    if not _is_due(context, basis):
        return []
    store = context.store
    stored = _copy_to_change(FINDINGS.view(store))
    unwatched = context.unwatched_repos()
    feedback = context.feedback()
    earlier = [finding for finding in stored.open if finding.origin == "rules"]
    given = RuleInput(
        context.world,
        context.settings,
        DECISIONS.view(store),
        context.now,
        earlier=earlier,
        reminders=REMINDERS.view(store).reminders,
        writable=context.access.writable,
    )

    runner = RuleRunner(given, earlier, feedback, context.repos_with_backlog())
    by_rules = [finding for finding in runner.find_all() if finding.repo not in unwatched]
    thoughts = runner.changes(by_rules)
    context.notices.extend(runner.failures)
    has_new_urgent = any(finding.urgent for finding in _without(by_rules, stored.open))

    lasting_ids = {finding.id for finding in by_rules if finding.urgent or finding.severe}
    aggregator = Aggregator(SUBCONSCIOUS.load(store), context.settings.tick, context.now, lasting_ids)
    faded = aggregator.decay()
    aggregator.follow_rules(by_rules, ids_with_news={thought.id for thought in thoughts})
    thoughts += model_findings.take_back_overtaken(aggregator, context.world)
    thoughts += model_threads.consult(context, aggregator, urgent=has_new_urgent)
    faded += aggregator.prune()

    by_models = model_findings.findings_for_brief(aggregator, by_rules, given, feedback, stored.open)
    stored.open = by_rules + [finding for finding in by_models if finding.repo not in unwatched]
    thoughts += _escalate(context, aggregator, stored.open, already_logged={thought.id for thought in thoughts})
    if not thoughts:
        ended = _without(earlier, by_rules)
        thoughts = [Thought.about(finding, f"Off the brief: {finding.summary}").as_bookkeeping() for finding in ended]

    stored.project = context.access.project
    stored.people_behind_an_idea = people_for_size(context.world, context.settings, context.now)
    stored.wake_at = given.wake_at
    # With no basis the next tick is due, so a rule that failed is tried in every run, and its warning stands.
    stored.basis = "" if runner.failures else basis
    _save_subconscious(context, aggregator)
    if stored != FINDINGS.view(store):
        FINDINGS.hand_over(store, stored)
    advance_reader(store, "tick", context.world.journal.head)
    # Fading alone is no reason for a commit, but what faded must reach the log whenever the state is saved.
    return thoughts + faded if thoughts or not context.is_idle else []


def _copy_to_change(findings: Findings) -> Findings:
    """Returns a copy whose findings' own fields can be set. That spares parsing the file again."""
    return findings.model_copy(update={"open": [finding.model_copy() for finding in findings.open]})


def _basis(context: Context) -> str:
    """Returns a digest of all that the rules' answers depend on, apart from the signals and the time."""
    feedback = context.feedback()
    adjustments = [feedback.importance_adjustment(kind.name) for kind in feedback_kinds()]
    backlog = sorted(context.repos_with_backlog())
    unwatched = sorted(context.unwatched_repos())
    settings = context.settings.model_dump_json()
    reminders = [reminder.as_line() for reminder in REMINDERS.view(context.store).reminders]
    project = context.access.project
    return digest(__version__, settings, project, backlog, adjustments, *unwatched, *reminders)


def _is_due(context: Context, basis: str) -> bool:
    stored = FINDINGS.view(context.store)
    if context.is_requested or stored.basis != basis:
        return True
    if reader_position(context.store, "tick") < context.world.journal.head:
        return True
    if stored.wake_at is not None and context.now >= stored.wake_at:
        return True
    subconscious = SUBCONSCIOUS.view(context.store)
    return any(model_threads.is_due(context, subconscious, thread) for thread in THINKING_THREADS)


def _without(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    """Returns the findings whose id none of the others has."""
    other_ids = {other.id for other in others}
    return [finding for finding in findings if finding.id not in other_ids]


def _escalate(
    context: Context, aggregator: Aggregator, findings: list[Finding], already_logged: set[str]
) -> list[Thought]:
    """Puts an escalation in the inbox for each finding that has become ready for a question."""
    thoughts = []
    decisions = DECISIONS.view(context.store)
    waiting = Counter(_queue_of(decision.finding) for decision in decisions if decision.status == "waiting")
    for finding in sorted(findings, key=question_order):
        if finding.ask and not finding.escalated:
            queue = _queue_of(finding)
            if waiting[queue] >= queue.length and not finding.urgent:
                continue  # It stays in the brief, and gets its turn when there is room.
            waiting[queue] += 1
            task = Task(
                type="escalation",
                ts=int(context.now.timestamp()),
                source=finding.thread,
                finding=finding.id,
                reason=finding.summary,
            )
            INBOX.append(context.store, task)
            aggregator.record_escalation(finding)
            if finding.id not in already_logged:
                thoughts.append(Thought.about(finding, f"Still waiting: {finding.summary}").as_bookkeeping())
        finding.escalated = finding.ask
    return thoughts


def _queue_of(finding: Finding) -> _Queue:
    return _Queue(finding.rule, OWN_QUESTIONS_WAITING) if is_by_own_rule(finding) else _Queue("", QUESTIONS_WAITING)


def _save_subconscious(context: Context, aggregator: Aggregator) -> None:
    subconscious = aggregator.subconscious
    subconscious.last_tick = context.now.isoformat()
    subconscious.tick_count += 1
    strength_history.record(context.store, SUBCONSCIOUS.view(context.store), subconscious, context.now)
    SUBCONSCIOUS.save(context.store, subconscious)
