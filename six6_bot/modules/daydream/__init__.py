"""Daydream: sows seeds, which are ideas that topic-lab may later open as Issues.

A seed comes from a maintainer or an agent, from a rule that sees a repeated cost, or from a model.
"""

from six6_bot.modules import Context
from six6_bot.modules.daydream import model_ideas, repeated_costs, submitted_ideas
from six6_bot.modules.daydream.seed_store import SeedStore
from six6_bot.protocol.findings import Thought


def run(context: Context) -> list[Thought]:
    """Sows the ideas that wait in the inbox, then those that the rules find, then the model's."""
    seed_store = SeedStore(context)
    thoughts = context.process_inbox("daydream", lambda task: submitted_ideas.sow(seed_store, task))
    thoughts += repeated_costs.sow(seed_store)
    thoughts += model_ideas.sow(seed_store)
    return thoughts
