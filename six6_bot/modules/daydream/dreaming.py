"""Asks the model for ideas, once a day after something new, and sows those that pass the checks."""

import random
from datetime import timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.ideas import LONGEST_TEXT, IdeaFields, known_idea_lines
from six6_bot.agent.replies import Citations, Listed, OneLine
from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.modules import Context
from six6_bot.modules.daydream import sample, sowing
from six6_bot.modules.daydream.sample import Recollection
from six6_bot.protocol.base import Time, Versioned
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import NOTE
from six6_bot.store.files import DECISIONS, SEEDS
from six6_bot.store.records import Document
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

_PERSONA = "daydream"
_TIME_BETWEEN_CALLS = timedelta(days=1)
_MOST_SEEDS_PER_CALL = 2
_MOST_PROPOSALS_READ = 10
_FEWEST_DAYS = 2
_ROOM_FOR_A_THREAD = Room(body=350, posts=2, post=220)
_ROOM_FOR_A_NOTE = 500


class Dreaming(Versioned):
    """`data/daydream.json`: when the model last daydreamed, and what had arrived by then."""

    dreamed_at: Time | None = None
    position: int = Field(default=0, description="The last signal that had arrived by then.")


DREAMING = Document("data/daydream.json", Dreaming)


# One idea, as the model gives it. A docstring here or on `Dream` would be sent to the model, and this name is too.
class ProposedSeed(IdeaFields):
    description: OneLine = Field(default="", json_schema_extra={"maxLength": LONGEST_TEXT})
    evidence: Citations = []


# The model's whole reply.
class Dream(BaseModel, defer_build=True):
    seeds: Annotated[list[ProposedSeed], Listed, Field(json_schema_extra={"maxItems": _MOST_SEEDS_PER_CALL})]


def dream(context: Context) -> list[Thought]:
    """Shows the model a sample of the past if that is due, and sows its ideas."""
    state = DREAMING.load(context.store)
    if not _may_ask(context, state) or not _has_news(context, state):
        return []
    state.position = context.world.journal.head
    # The same state gives the same prompt, so a run that starts again can reuse the reply.
    chosen = sample.choose(context, random.Random(state.position))
    if len({each.day for each in chosen}) < _FEWEST_DAYS:
        DREAMING.save(context.store, state)
        return []
    shown = {f"e{number}": each for number, each in enumerate(chosen, 1)}
    reply = context.agent.ask(_PERSONA, _prompt_lines(context, shown), Dream)
    if reply is None:
        return []
    state.dreamed_at = context.now
    DREAMING.save(context.store, state)
    thoughts = [_sow_if_sound(context, proposal, shown) for proposal in reply.seeds[:_MOST_SEEDS_PER_CALL]]
    for surplus in reply.seeds[_MOST_SEEDS_PER_CALL:_MOST_PROPOSALS_READ]:
        topic = shorten(surplus.topic, LONGEST_TEXT)
        thoughts.append(Thought.dropped(f"a reply has room for {_MOST_SEEDS_PER_CALL} ideas", topic))
    return thoughts or [Thought("Daydreamed, and no idea came of it").as_bookkeeping()]


def _may_ask(context: Context, state: Dreaming) -> bool:
    """Says whether a call is allowed. A daydream can wait, so it leaves half of the day's budget to other work."""
    if not context.agent.ready(_PERSONA) or not sowing.has_room_for_models(context):
        return False
    has_rested = state.dreamed_at is None or context.now >= state.dreamed_at + _TIME_BETWEEN_CALLS
    return context.is_requested or (has_rested and context.agent.budget.more_than_half_left)


def _has_news(context: Context, state: Dreaming) -> bool:
    """Says whether a note or a memorable signal has arrived since the last daydream."""
    return any(
        signal.kind == NOTE or (sample.is_memorable(signal) and not signal.background)
        for signal in context.world.news(state.position)
    )


def _prompt_lines(context: Context, shown: dict[str, Recollection]) -> list[str]:
    """Returns the sample, the ideas not to propose, and how the model's earlier ideas were received."""
    lines = []
    for label, each in shown.items():
        if thread := context.world.thread(each.evidence.subject):
            lines.append(f"[{label}] {thread_text(context.world, thread, _ROOM_FOR_A_THREAD)}")
        else:
            author = "a note of the owner's, " if each.evidence.is_note else ""
            lines.append(f"[{label}] ({author}{each.day}) {shorten(one_line(each.text), _ROOM_FOR_A_NOTE)}")
    shown_text = " ".join(each.text for each in shown.values())
    lines += known_idea_lines(SEEDS.view(context.store), DECISIONS.view(context.store), shown_text)
    return lines + context.feedback().track_record(_PERSONA)


def _sow_if_sound(context: Context, proposal: ProposedSeed, shown: dict[str, Recollection]) -> Thought:
    """Sows a proposal whose citations were really shown, share a key term with it, and span two days."""
    idea_terms = key_terms(" ".join([proposal.topic, proposal.description, *proposal.symptoms]))
    cited = [shown[label] for label in proposal.evidence if label in shown]
    relevant = [each for each in cited if idea_terms & key_terms(each.text)]
    idea = proposal.as_idea(proposal.description, [each.evidence for each in relevant])
    if len({each.day for each in relevant}) < _FEWEST_DAYS:
        return Thought.dropped("the idea does not rest on two of the days that were shown", idea.topic, idea.citations)
    return sowing.sow_for_model(context, idea, "daydream")
