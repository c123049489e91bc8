"""Turns what became of a seed's Issue into a decision, which every module checks and meditation remembers."""

from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Answer, Decision
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Seed
from six6_bot.rules.policy.feedback import Outcome
from six6_bot.text.inert import one_line

_OUTCOMES: dict[str, Outcome] = {
    "seed-done": "accepted",
    "seed-declined": "refused",
    "seed-ignored": "ignored",
    "seed-pull-closed": "disliked",
}


def handle(queue: DecisionQueue, task: Task) -> list[Thought]:
    """Applies one of topic-lab's events, and logs it unless topic-lab has done so in this run."""
    if seed := next((seed for seed in queue.seeds if seed.id == task.seed_id), None):
        _apply(queue, seed, task)
    if task.source == "topic-lab" and "topic-lab" in queue.context.jobs_with_thoughts:
        return []
    about = task.topic or task.reason or task.msg or task.seed_id
    return [Thought(one_line(f"{task.event or task.type}: {about}"))]


def _apply(queue: DecisionQueue, seed: Seed, task: Task) -> None:
    if task.event in ("seed-done", "seed-declined", "seed-reopened"):
        url = seed.planted_issue_url or ""
        queue.decisions = [each for each in queue.decisions if each.id != seed.id or each.url != url]
    if task.event in ("seed-done", "seed-declined"):
        queue.decisions.append(_as_decision(queue, seed, task))
    if task.event in _OUTCOMES:
        queue.learn(seed.as_finding(queue.context.now), _OUTCOMES[task.event])


def _as_decision(queue: DecisionQueue, seed: Seed, task: Task) -> Decision:
    now = queue.context.now
    why = one_line(task.reason or "")
    if task.cause:
        answer = Answer(by=task.cause.by, at=task.cause.at, url=task.cause.url, why=why)
    else:
        answer = Answer(by="the inbox", at=now, why=why)
    is_done = task.event == "seed-done"
    planting = seed.planting
    outcome = "Done" if is_done else "No"
    if why:
        outcome += f" ({why})"
    if planting and (planting.up or planting.down):
        outcome += f", with {planting.up} thumbs up and {planting.down} down"
    return Decision(
        id=seed.id,
        status="approved" if is_done else "rejected",
        question=f"Idea: {one_line(seed.topic)}",
        finding=seed.as_finding(now),
        raised_at=planting.at if planting else answer.at,
        repo=planting.repo if planting else queue.context.access.home,
        issue_number=planting.number if planting else 0,
        url=seed.planted_issue_url or "",
        answer=answer,
        settled_at=answer.at,
        outcome=outcome,
    )
