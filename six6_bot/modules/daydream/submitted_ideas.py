"""Sows the ideas that a maintainer or another agent has put in the inbox."""

from six6_bot.modules.daydream.seed_store import SeedStore, seed_id
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Seed
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, outside_line
from six6_bot.text.wording import repeats

_LONGEST_TOPIC = 100


def sow(seed_store: SeedStore, task: Task) -> list[Thought]:
    """Sows the idea in a task. Its first sentence becomes the seed's topic."""
    description = outside_line(task.msg or "") if task.agent else one_line(task.msg or "")
    if not description:
        raise Invalid("There is no idea to sow", "Put it after `idea`.")
    first_sentence, _, _ = description.partition(". ")
    topic = shorten(first_sentence.rstrip("."), _LONGEST_TOPIC)
    if task.agent:
        agent_name = f"agent {one_line(task.agent)}"
        return [_sow_for_agent(seed_store, agent_name, topic, description)]
    return [_sow_for_maintainer(seed_store, task, topic, description)]


def _sow_for_maintainer(seed_store: SeedStore, task: Task, topic: str, description: str) -> Thought:
    """Sows a maintainer's idea and replies. It needs no evidence, and is only checked for being there already."""
    context = seed_store.context
    if existing := _active_seed_with_topic(seed_store, topic):
        seed_store.add_to_description(existing, description)
        context.reply_to_task(task, "sown", seed=existing, is_new=False, ideas=context.settings.ideas)
        return Thought(f"Already growing: {existing.topic}", existing.evidence, origin="person", id=existing.id)

    seed = seed_store.new_seed(
        id=seed_id(task.cause.id if task.cause else task.as_line()),
        topic=topic,
        description=description,
        origin="person",
        citations=[task.cause] if task.cause else [],
    )
    seed.source = one_line(task.source or "inbox")
    seed_store.sow(seed)
    context.reply_to_task(task, "sown", seed=seed, is_new=True, ideas=context.settings.ideas)
    return Thought(f"Sown: {seed.topic}", seed.evidence, origin="person", id=seed.id)


def _active_seed_with_topic(seed_store: SeedStore, topic: str) -> Seed | None:
    for seed in seed_store.seeds:
        if seed.status == "active" and repeats(topic, seed.topic):
            return seed
    return None


def _sow_for_agent(seed_store: SeedStore, agent_name: str, topic: str, description: str) -> Thought:
    """Sows another agent's idea, if it passes the same checks as the bot's own seeds."""
    seed = seed_store.new_seed(
        id=seed_id(agent_name, description), topic=topic, description=description, origin="agent", citations=[]
    )
    seed.source = agent_name
    if seed_store.is_refused(seed) or seed_store.similar_seed(seed):
        return Thought(f"Dropped an idea of the {agent_name}, which is known already or was refused")
    seed_store.sow(seed)
    return Thought(f"Sown: {topic}", origin="agent", id=seed.id)
