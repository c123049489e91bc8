"""Daydream: sows seeds. Rules sow a repeated cost, a model links distant memories, and a maintainer sows at will."""

from six6_bot.modules import Context
from six6_bot.modules.daydream import costs, dreams
from six6_bot.modules.daydream.seed_store import SeedStore
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import repeats


def run(context: Context) -> list[Thought]:
    seed_store = SeedStore(context)
    thoughts = context.process_inbox("daydream", lambda task: _sow_for(seed_store, task))
    thoughts += costs.sow(seed_store)
    thoughts += dreams.dream(seed_store)
    return thoughts


def _sow_for(seed_store: SeedStore, task: Task) -> list[Thought]:
    """A maintainer's idea is its own evidence. It is spared every check but that for a second copy."""
    context, said = seed_store.context, one_line(task.msg or "")
    if not said:
        raise Invalid("There is no idea to sow", "Put it after `idea`.")
    topic = shorten(said.partition(". ")[0].rstrip("."), 100)
    if task.agent:
        return [_sow_for_agent(seed_store, f"agent {one_line(task.agent)}", topic, said)]
    twin = next((seed for seed in seed_store.seeds if seed.status == "active" and repeats(topic, seed.topic)), None)
    key = digest(task.cause.id if task.cause else task.as_line(), length=8)
    seed = twin or seed_store.seed(key, topic, said, "person", [task.cause] if task.cause else [])
    if twin is None:
        seed.source = one_line(task.source or "inbox")
        seed_store.sow(seed)
    context.reply_to_task(task, "sown", seed=seed, is_new=twin is None, ideas=context.settings.ideas)
    return [Thought(f"{'Already growing' if twin else 'Sown'}: {seed.topic}", seed.evidence, "person", seed.id)]


def _sow_for_agent(seed_store: SeedStore, agent: str, topic: str, said: str) -> Thought:
    """It passes the checks that the bot's own seeds do."""
    seed = seed_store.seed(digest(agent, said, length=8), topic, said, "agent", [])
    seed.source = agent
    if seed_store.is_refused(seed) or seed_store.twin(seed):
        return Thought(f"Dropped an idea of the {agent}, which is known already or was refused")
    seed_store.sow(seed)
    return Thought(f"Sown: {topic}", [], "agent", seed.id)
