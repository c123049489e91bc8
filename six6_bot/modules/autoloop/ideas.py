"""Autoloop's part in an idea's life: its fate becomes a decision, which every module checks and meditation keeps."""

from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Answer, Decision
from six6_bot.protocol.feedback import Outcome
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Seed
from six6_bot.text.inert import one_line

_OUTCOMES: dict[str, Outcome] = {"seed-done": "accepted", "seed-declined": "refused", "seed-ignored": "ignored"}


def react(desk: DecisionQueue, task: Task) -> list[Thought]:
    seed = next((seed for seed in desk.seeds if seed.id == task.seed_id), None)
    if seed and task.event in ("seed-done", "seed-declined", "seed-reopened"):
        same = (seed.id, seed.planted_issue_url or "")
        desk.decisions[:] = [decision for decision in desk.decisions if (decision.id, decision.url) != same]
        desk.decisions += [] if task.event == "seed-reopened" else [_verdict(desk, seed, task)]
    if seed and task.event in _OUTCOMES:
        desk.learn(seed.as_finding(desk.context.now), _OUTCOMES[task.event])
    if task.source == "topic-lab" and "topic-lab" in desk.context.jobs_with_thoughts:
        return []  # The log has it already.
    return [Thought(one_line(f"{task.event or task.type}: {task.topic or task.reason or task.msg or task.seed_id}"))]


def _verdict(desk: DecisionQueue, seed: Seed, task: Task) -> Decision:
    now, planting, cause = desk.context.now, seed.planting, task.cause
    at, why = cause.at if cause else now, one_line(task.reason or "")
    outcome = "Done" if task.event == "seed-done" else "No" + f" ({why})" * bool(why)
    if planting and (planting.up or planting.down):
        outcome += f", with {planting.up} thumbs up and {planting.down} down"
    return Decision(
        id=seed.id,
        status="approved" if task.event == "seed-done" else "rejected",
        question=f"Idea: {one_line(seed.topic)}",
        finding=seed.as_finding(now),
        raised_at=planting.at if planting else at,
        repo=planting.repo if planting else desk.context.access.home,
        issue_number=planting.number if planting else 0,
        url=seed.planted_issue_url or "",
        answer=Answer(by=cause.by if cause else "the inbox", at=at, url=cause.url if cause else "", why=why),
        settled_at=at,
        outcome=outcome,
    )
