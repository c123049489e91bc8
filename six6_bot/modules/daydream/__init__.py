"""Daydream: sows seeds, which are ideas that topic-lab may later open as Issues.

A seed comes from a maintainer or an agent, from a rule that sees a repeated cost, or from a model.
"""

from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.daydream import dreaming, repeated_costs, submitted_ideas
from six6_bot.protocol.findings import Thought


def run(context: Context) -> list[Thought]:
    """Sows the ideas that wait in the inbox, then those that the rules find, then the model's."""
    thoughts = context.process_inbox(lambda task: [submitted_ideas.sow(context, task)])
    thoughts += context.alone("sow the rules' ideas", partial(repeated_costs.sow, context)) or []
    thoughts += context.alone("sow the model's ideas", partial(dreaming.dream, context)) or []
    return thoughts
