"""Asks the model for ideas, and sows those that pass the checks. It is never shown the same sample twice.

After something new it dreams once a day. With nothing new it dreams after two days, and each such dream that gives no
seed raises the *novelty pressure*, which widens the next sample and doubles the wait for it.
"""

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
from six6_bot.protocol.base import Time, Versioned, digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import NOTE
from six6_bot.store.files import DECISIONS, SEEDS
from six6_bot.store.records import Document
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

_PERSONA = "daydream"
_TIME_BETWEEN_CALLS = timedelta(days=1)
_FIRST_QUIET_WAIT = timedelta(days=2)
_MOST_PRESSURE = 4
_MOST_SEEDS_PER_CALL = 2
_MOST_PROPOSALS_READ = 10
_FEWEST_DAYS = 2
_ROOM_FOR_A_THREAD = Room(body=350, posts=2, post=220)
_ROOM_FOR_A_NOTE = 500


class Dreaming(Versioned):
    """`data/daydream.json`: when the model last daydreamed, and what had arrived by then."""

    dreamed_at: Time | None = None
    position: int = Field(default=0, description="The last signal that had arrived by then.")
    novelty_pressure: int = Field(default=0, ge=0, description="Dreams with no news since one last gave a seed.")
    samples: list[str] = Field(default=[], description="A digest of each sample that the model has been shown.")
    exhausted_at: int | None = Field(default=None, description="The last signal when no fresh sample was to be found.")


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
    if not _may_ask(context, state):
        return []
    has_news = _has_news(context, state)
    if not has_news and not _is_due_without_news(context, state):
        return []
    state.position = context.world.journal.head
    chosen = _fresh_sample(context, state, has_news=has_news)
    if not chosen:
        state.exhausted_at = state.position
        DREAMING.save(context.store, state)
        return []
    shown = {f"e{number}": each for number, each in enumerate(chosen, 1)}
    reply = context.agent.ask(_PERSONA, _prompt_lines(context, shown), Dream)
    if reply is None:
        return []
    thoughts = [_sow_if_sound(context, proposal, shown) for proposal in reply.seeds[:_MOST_SEEDS_PER_CALL]]
    for surplus in reply.seeds[_MOST_SEEDS_PER_CALL:_MOST_PROPOSALS_READ]:
        topic = shorten(surplus.topic, LONGEST_TEXT)
        thoughts.append(Thought.dropped(f"a reply has room for {_MOST_SEEDS_PER_CALL} ideas", topic))

    if any(thought.id for thought in thoughts):  # It is the id of a new seed.
        state.novelty_pressure = 0
    elif not has_news:
        state.novelty_pressure += 1
    state.dreamed_at = context.now
    state.samples.append(_digest_of(chosen))
    DREAMING.save(context.store, state)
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


def _is_due_without_news(context: Context, state: Dreaming) -> bool:
    if state.exhausted_at == context.world.journal.head and not context.is_requested:
        return False  # The search would load every thread, in every idle run, to find nothing again.
    wait: timedelta = _FIRST_QUIET_WAIT * 2 ** min(state.novelty_pressure, _MOST_PRESSURE)
    has_waited = state.dreamed_at is None or context.now >= state.dreamed_at + wait
    return has_waited and context.settings.tick.max_novelty > 0


def _fresh_sample(context: Context, state: Dreaming, *, has_news: bool) -> list[Recollection]:
    """Returns a sample that spans two days and was never shown, or an empty one."""
    # The same state gives the same prompt, so a run that starts again can reuse the reply.
    rng = random.Random(f"{state.position}:{len(state.samples)}")
    for chosen in sample.samples(context, rng, has_news=has_news, pressure=state.novelty_pressure):
        if len({each.day for each in chosen}) >= _FEWEST_DAYS and _digest_of(chosen) not in state.samples:
            return chosen
    return []


def _digest_of(chosen: list[Recollection]) -> str:
    return digest(*sorted(each.evidence.id for each in chosen), length=8)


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
