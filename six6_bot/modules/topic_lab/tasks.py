"""Carries out topic-lab's tasks in the inbox, in which a maintainer waters or declines a seed."""

from six6_bot.modules.topic_lab import growth, issue_outcome
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import thread_subject
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import listing
from six6_bot.text.wording import key_terms

_MOST_SUGGESTIONS = 5


def handle(lab: Lab, task: Task) -> list[Thought]:
    """Waters or declines the seed that a task names. Its thoughts go to the lab, so the list is always empty."""
    seed = _find_seed(lab, task)
    if task.type == "topic-lab-water":
        _water(lab, seed, task)
    else:
        issue_outcome.decline(lab, seed, comment=None, reason=task.reason or "")
    return []


def _find_seed(lab: Lab, task: Task) -> Seed:
    """Returns the seed that a task means: by its id or topic, by the comment's place, or by words that fit only it."""
    query = (task.seed_id or task.topic or "").strip("`[] ")
    if task.cause and not query:
        named = [seed for seed in lab.seeds if task.cause.subject in _subjects_of(seed)]
    else:
        named = [seed for seed in lab.seeds if query.lower() in (seed.id.lower(), seed.topic.lower())]
    if named:
        return next((seed for seed in reversed(named) if seed.status == "active"), named[0])
    query_terms = key_terms(query)
    fitting = [seed for seed in lab.seeds if query_terms and query_terms <= key_terms(seed.topic)]
    matches = [seed for seed in fitting if seed.status == "active"] or fitting
    if len(matches) == 1:
        return matches[0]
    raise _no_single_seed_error(lab, query, matches)


def _subjects_of(seed: Seed) -> set[str]:
    """Returns the subjects of a seed's evidence and of its own Issue."""
    subjects = {evidence.subject for evidence in seed.evidence}
    if seed.planting:
        subjects.add(thread_subject(seed.planting.repo, seed.planting.number))
    return subjects


def _no_single_seed_error(lab: Lab, query: str, matches: list[Seed]) -> Invalid:
    """Returns the error for a query that fits no seed or several, with some ids to choose from."""
    if not query:
        problem = "No seed was named"
    elif matches:
        problem = f'Several seeds fit "{one_line(query)}"'
    else:
        problem = f'No seed fits "{one_line(query)}"'
    candidates = matches or lab.active_seeds()
    if not candidates:
        return Invalid(problem, "None is growing.")
    suggestions = listing(f'{seed.id} ("{seed.topic}")' for seed in candidates[-_MOST_SUGGESTIONS:])
    return Invalid(problem, f"Give an id, such as {suggestions}.")


def _water(lab: Lab, seed: Seed, task: Task) -> None:
    """Waters a seed on request, and replies. A composted seed becomes active again."""
    context = lab.context
    if seed.status == "composted":
        seed.status = "active"
        lab.growth_of(seed).fixed_at = None
        seed.maturity = max(seed.maturity, context.settings.ideas.compost_at)
    if seed.status == "planted":
        lab.add_thought(seed, "Needs no water, being planted")
    else:
        lab.growth_of(seed).by_hand += 1
        growth.water(lab, seed, context.now)
        lab.add_thought(seed, f"Watered to {seed.maturity} on request", [task.cause] if task.cause else [])
        lab.emit_event(seed, "seed-watered")
    context.reply_to_task(task, "watered", seed=seed, ideas=context.settings.ideas)
