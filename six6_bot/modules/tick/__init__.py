"""The tick: four threads look at what is new, by rules and by model, and an aggregator keeps what matters."""

from six6_bot import __version__
from six6_bot.modules import Context
from six6_bot.modules.tick import board, course, model_threads
from six6_bot.modules.tick.aggregator import Aggregator
from six6_bot.modules.tick.scene import Scene
from six6_bot.protocol.base import digest
from six6_bot.protocol.feedback import KINDS
from six6_bot.protocol.findings import Finding, Findings, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import QUESTIONS_WAITING
from six6_bot.protocol.subconscious import Subconscious
from six6_bot.store.files import DECISIONS, FINDINGS, INBOX, SUBCONSCIOUS, advance_reader, reader_position
from six6_bot.text.phrases import count, listing

_WORTH_A_REMARK = 6


def run(context: Context) -> list[Thought]:
    store = context.store
    behind, feedback = context.repos_with_backlog(), context.feedback()
    margins = [feedback.margin(kind) for kind in KINDS]
    basis = digest(__version__, context.settings.model_dump_json(), context.access.project, sorted(behind), margins)
    if not _is_due(context, FINDINGS.view(store), SUBCONSCIOUS.view(store), basis):
        return []

    before, mind = FINDINGS.load(store), SUBCONSCIOUS.load(store)
    scene = Scene(context.world, context.settings, DECISIONS.view(store), feedback, context.now)
    unwatched_repos = context.unwatched_repos()
    ruled = [finding for finding in board.by_rules(scene, before.open, behind) if finding.repo not in unwatched_repos]
    earlier = [finding for finding in before.open if finding.origin == "rules"]
    thoughts = board.changes(scene, earlier, ruled)

    aggregator = Aggregator(mind, context.settings.tick, context.now)
    lasting = {finding.id for finding in ruled if finding.urgent or finding.severe}
    aggregator.drop({finding.id for finding in earlier} - {finding.id for finding in ruled})
    asides = aggregator.decay(lasting)
    moved = {thought.id for thought in thoughts}
    for finding in ruled:
        if finding.id in moved | lasting:
            aggregator.absorb(finding)
    thoughts += _muse(context, aggregator, ruled, urgent=any(f.urgent and not before.get(f.id) for f in ruled))
    asides += aggregator.prune()

    mused = [board.from_entry(scene, entry, aggregator.fades_at(entry), before.open) for entry in mind.entries()]
    findings = [*ruled, *(finding for finding in mused if finding and finding.repo not in unwatched_repos)]
    thoughts += _escalate(context, aggregator, findings, told={thought.id for thought in thoughts})
    if not thoughts and (gone := [f for f in earlier if f.id not in {finding.id for finding in ruled}]):
        thoughts = [Thought.about(finding, f"Off the brief: {finding.summary}") for finding in gone]

    mind.last_tick, mind.tick_count = context.now.isoformat(), mind.tick_count + 1
    course.record(store, SUBCONSCIOUS.view(store), mind, context.now)
    SUBCONSCIOUS.save(store, mind)
    update = {"project": context.access.project, "open": findings, "basis": basis, "wake_at": scene.wake_at}
    FINDINGS.save(store, before.model_copy(update=update))
    advance_reader(store, "tick", context.world.log.head)
    # Fading alone is no reason for a commit, but what faded must reach the log whenever the state is saved.
    return thoughts + asides if thoughts or context.jobs_with_thoughts else []


def _is_due(context: Context, before: Findings, mind: Subconscious, basis: str) -> bool:
    """Without a new signal, a rule's answer can change only at `wake_at` or with the settings."""
    return (
        context.requested_job == "tick"
        or before.basis != basis
        or reader_position(context.store, "tick") < context.world.log.head
        or (before.wake_at is not None and context.now >= before.wake_at)
        or any(model_threads.is_due(context, mind, thread) for thread in model_threads.THREADS)
    )


def _muse(context: Context, aggregator: Aggregator, ruled: list[Finding], *, urgent: bool) -> list[Thought]:
    looks = model_threads.muse(context, aggregator.mind, urgent=urgent)
    thoughts = []
    for look in looks:
        news = [thought for proposal in look.findings if (thought := _take(aggregator, ruled, proposal))]
        aggregator.note_look(look, context.world.log.head, found_news=bool(news))
        thoughts += news
    if not looks:
        return []
    aggregator.rotate_focus()
    dropped = sum(look.ungrounded for look in looks)
    if dropped or not thoughts:
        who = listing(look.thread.title() for look in looks)
        outcome = f"dropped {count(dropped, 'finding')} with no evidence" if dropped else "nothing stands out"
        thoughts.append(Thought(f"{who} looked at what is new; {outcome}"))
    return thoughts


def _take(aggregator: Aggregator, ruled: list[Finding], proposal: Finding) -> Thought | None:
    """A model can remark on a rule's finding, or see more in a minor one. It cannot lower or remove either."""
    known = board.remark_on(ruled, proposal)
    if known is None or known.importance < _WORTH_A_REMARK <= proposal.importance:
        return Thought.about(proposal) if aggregator.absorb(proposal) else None
    if known.remark or proposal.importance < _WORTH_A_REMARK:
        return None
    known.remark = proposal.summary
    return Thought(proposal.summary, proposal.evidence, "model", known.id)


def _escalate(context: Context, aggregator: Aggregator, findings: list[Finding], told: set[str]) -> list[Thought]:
    thoughts = []
    waiting = sum(decision.status == "waiting" for decision in DECISIONS.view(context.store))
    for finding in findings:
        if finding.ask and not finding.escalated:
            if waiting >= QUESTIONS_WAITING and not finding.urgent:
                continue  # It stays in the brief, and gets its turn when there is room.
            waiting += 1
            task = Task(type="escalation", ts=int(context.now.timestamp()), source=finding.thread)
            task.finding, task.reason = finding.id, finding.summary
            INBOX.append(context.store, task)
            aggregator.note_escalation(finding)
            if finding.id not in told:
                thoughts.append(Thought.about(finding, f"Still waiting: {finding.summary}"))
        finding.escalated = finding.ask
    return thoughts
