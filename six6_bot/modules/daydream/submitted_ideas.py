"""Sows the ideas that a maintainer, another agent or the Dreamer has put in the inbox."""

import re

from six6_bot.modules import Context
from six6_bot.modules.daydream import sowing
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Idea
from six6_bot.store.files import SEEDS
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, outside_line
from six6_bot.text.phrases import sentence
from six6_bot.text.wording import repeats

_LONGEST_TOPIC = 100


def sow(context: Context, task: Task) -> Thought:
    """Sows the idea in a task. Of an idea in plain words, the first sentence becomes the seed's topic."""
    if task.idea and not task.agent:
        return sowing.sow_for_model(context, task.idea, task.source or "a model")
    description = outside_line(task.msg or "") if task.agent else one_line(task.msg or "")
    if not description:
        raise Invalid("There is no idea to sow", "Put it after `idea`.")
    first_sentence = re.split(r"(?<!\.[a-z])\. ", description)[0]  # It goes on after "e.g."
    idea = Idea(topic=shorten(first_sentence.rstrip("."), _LONGEST_TOPIC), description=description)
    if not task.agent:
        return _sow_for_maintainer(context, task, idea)

    agent = f"agent {one_line(task.agent)}"
    seed = sowing.new_seed(context, idea, "agent", agent, id_from=[agent, description])
    if sowing.why_not_new(context, seed):
        return Thought(f"Dropped an idea of the {agent}, which is known already or was refused")
    return sowing.sow(context, seed)


def _sow_for_maintainer(context: Context, task: Task, idea: Idea) -> Thought:
    """Sows a maintainer's idea and replies. If it is growing already, their words are added to that seed."""
    seeds = SEEDS.load(context.store)
    known = next((seed for seed in seeds if seed.status == "active" and repeats(idea.topic, seed.topic)), None)
    if known:
        if idea.description.lower().rstrip(".") not in f"{known.topic} {known.description}".lower():
            known.description = f"{sentence(known.description or known.topic)} {idea.description}"
            SEEDS.save(context.store, seeds)
        context.reply_to_task(task, "sown", seed=known, is_new=False, ideas=context.settings.ideas)
        return Thought(f"Already growing: {known.topic}", known.evidence, origin="person", id=known.id)

    idea.citations = [task.cause] if task.cause else []
    cause = task.cause.id if task.cause else task.as_line()
    seed = sowing.new_seed(context, idea, "person", one_line(task.source or "inbox"), id_from=[cause])
    thought = sowing.sow(context, seed)
    context.reply_to_task(task, "sown", seed=seed, is_new=True, ideas=context.settings.ideas)
    return thought
