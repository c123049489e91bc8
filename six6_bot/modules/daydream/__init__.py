"""Daydream: sows seeds, which are ideas that topic-lab may later open as Issues.

A seed comes from a maintainer or an agent, from a rule that sees a repeated cost, or from a model.
"""

from six6_bot.modules import Context
from six6_bot.modules.daydream import model_ideas, repeated_costs, submitted_ideas
from six6_bot.modules.daydream.seed_store import SeedStore
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task


def run(context: Context) -> list[Thought]:
    """Sows the ideas that wait in the inbox, then those that the rules find, then the model's."""
    seed_store = SeedStore(context)
    thoughts = context.process_inbox(lambda task: _sow_from_inbox(seed_store, task))
    thoughts += context.alone("sow the rules' ideas", lambda: repeated_costs.sow(seed_store)) or []
    thoughts += context.alone("sow the model's ideas", lambda: model_ideas.sow(seed_store)) or []
    return thoughts


def _sow_from_inbox(seed_store: SeedStore, task: Task) -> list[Thought]:
    if task.idea and not task.agent:
        return [model_ideas.sow_idea(seed_store, task.idea, source=task.source or "a model")]
    return submitted_ideas.sow(seed_store, task)
