"""One tick, from the rules' and the models' findings to the stored ones."""

from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.tick import current_basis, model_findings, model_threads, strength_history
from six6_bot.modules.tick.aggregator import Aggregator
from six6_bot.modules.tick.escalation import escalate
from six6_bot.modules.tick.rule_findings import RuleRunner
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.jobs import TICK
from six6_bot.protocol.subconscious import Subconscious
from six6_bot.rules.policy.ripeness import people_for_size
from six6_bot.rules.rule_input import RuleInput
from six6_bot.store.files import DECISIONS, FINDINGS, REMINDERS, SUBCONSCIOUS, advance_reader


def run(context: Context) -> list[Thought]:
    """Brings the open findings and the subconscious up to date, and hands what needs a question to autoloop."""
    basis = current_basis(context)
    store = context.store
    before = FINDINGS.view(store)
    unwatched = context.unwatched_repos()
    feedback = context.feedback()
    given = _rule_input(context, before.open)

    runner = RuleRunner(given, feedback, context.partly_read_repos())
    by_rules = [finding for finding in runner.find_all() if finding.repo not in unwatched]
    thoughts = runner.changes(by_rules)
    context.notices.extend(runner.failures)

    subconscious = SUBCONSCIOUS.load(store)
    lasting_ids = {finding.id for finding in by_rules if finding.urgent or finding.severe}
    is_unheeded = partial(model_findings.is_grave_and_unheeded, given=given)
    aggregator = Aggregator(subconscious, context.settings.tick, context.now, lasting_ids, is_unheeded)
    faded = aggregator.decay()
    aggregator.follow_rules(by_rules, ids_with_news={thought.id for thought in thoughts})
    thoughts += model_findings.take_back_overtaken(aggregator, context.world)
    has_new_urgent = any(finding.urgent for finding in _without(by_rules, before.open))
    thoughts += model_threads.consult(context, aggregator, urgent=has_new_urgent)
    faded += aggregator.prune()

    people = people_for_size(context.world, context.settings, context.now)
    by_models = model_findings.findings_for_brief(aggregator, by_rules, given, feedback, before.open, people)
    findings = by_rules + [finding for finding in by_models if finding.repo not in unwatched]
    logged_ids = {thought.id for thought in thoughts}
    escalated = escalate(context, subconscious, findings)
    thoughts += _bookkeeping("Still waiting", [finding for finding in escalated if finding.id not in logged_ids])
    thoughts = thoughts or _bookkeeping("Off the brief", _without(given.earlier, by_rules))
    thoughts = thoughts or _bookkeeping("Has waited longer than usual", _weightier(by_rules, given.earlier))

    after = before.model_copy()
    after.open = findings
    after.project = context.access.project
    after.people_behind_an_idea = people
    after.dormant = _count_dormant(given, unwatched)
    if after.dormant != before.dormant and not thoughts:
        thoughts.append(Thought(f"The count of dormant threads is now {after.dormant}").as_bookkeeping())
    after.unwatched = sorted(unwatched)
    if after.unwatched != before.unwatched and not thoughts:
        thoughts.append(Thought("The watched repositories have changed").as_bookkeeping())
    after.wake_at = given.wake_at
    # With no basis the next tick is due, so a rule that failed is tried in every run, and its warning stands.
    after.basis = "" if runner.failures else basis
    if after != before:
        FINDINGS.hand_over(store, after)
    _save_subconscious(context, subconscious)
    advance_reader(store, TICK.name, context.world.journal.head)
    # Fading alone is no reason for a commit, but what faded must reach the log whenever the state is saved.
    return thoughts + faded if thoughts or not context.is_idle else []


def _rule_input(context: Context, last_findings: list[Finding]) -> RuleInput:
    return RuleInput(
        context.world,
        context.settings,
        DECISIONS.view(context.store),
        context.now,
        earlier=[finding for finding in last_findings if finding.origin == "rules"],
        reminders=REMINDERS.view(context.store).reminders,
        writable=context.access.writable,
    )


def _count_dormant(given: RuleInput, unwatched: set[str]) -> int:
    dormant = set(given.world.open_threads()).difference(given.awake_threads)
    return sum(thread.repo not in unwatched for thread in dormant) if unwatched else len(dormant)


def _without(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    """Returns the findings whose id none of the others has."""
    other_ids = {other.id for other in others}
    return [finding for finding in findings if finding.id not in other_ids]


def _weightier(findings: list[Finding], earlier: list[Finding]) -> list[Finding]:
    """Returns the findings whose importance has risen, and which may therefore come to the front."""
    before = {finding.id: finding.importance for finding in earlier}
    return [finding for finding in findings if finding.importance > before.get(finding.id, finding.importance)]


def _bookkeeping(prefix: str, findings: list[Finding]) -> list[Thought]:
    return [Thought.about(finding, f"{prefix}: {finding.summary}").as_bookkeeping() for finding in findings]


def _save_subconscious(context: Context, subconscious: Subconscious) -> None:
    subconscious.last_tick = context.now.isoformat()
    subconscious.tick_count += 1
    strength_history.record(context.store, SUBCONSCIOUS.view(context.store), subconscious, context.now)
    SUBCONSCIOUS.save(context.store, subconscious)
