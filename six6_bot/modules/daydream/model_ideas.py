"""Sows the models' ideas: the Dreamer's, and those that daydream asks for once a day after something new."""

import random
from datetime import timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.ideas import LONGEST_TEXT, IdeaFields, known_idea_lines
from six6_bot.agent.replies import Citations, Listed, OneLine
from six6_bot.modules import Context
from six6_bot.modules.daydream import recollections
from six6_bot.modules.daydream.recollections import Recollection
from six6_bot.modules.daydream.seed_store import SeedStore, seed_id
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Dreaming
from six6_bot.protocol.seeds import Idea
from six6_bot.store import daily_log
from six6_bot.store.files import DREAMING
from six6_bot.text.excerpt import shorten
from six6_bot.text.wording import key_terms

_PERSONA = "daydream"
_TIME_BETWEEN_CALLS = timedelta(days=1)
_RECENT_LOGS = 7
_MOST_SEEDS_PER_CALL = 2
_MOST_ACTIVE_SEEDS = 40
_MOST_LOGGED = 10
_FEWEST_DAYS_CITED = 2
_FEWEST_TOPIC_TERMS = 2


# One idea, as the model gives it. A docstring here or on `Dream` would be sent to the model, and this name is too.
class ProposedSeed(IdeaFields):
    description: OneLine = Field(default="", json_schema_extra={"maxLength": LONGEST_TEXT})
    evidence: Citations = []


# The model's whole reply.
class Dream(BaseModel):
    seeds: Annotated[list[ProposedSeed], Listed, Field(json_schema_extra={"maxItems": _MOST_SEEDS_PER_CALL})]


def sow(seed_store: SeedStore) -> list[Thought]:
    """Asks the model for ideas if that is due, and sows those that pass the checks."""
    context = seed_store.context
    if not context.agent.ready(_PERSONA):
        return []
    state = DREAMING.load(context.store)
    was_requested = context.is_requested
    if _asked_recently(context, state) and not was_requested:
        return []
    note_id = _latest_note_id(context, search_all_logs=was_requested)
    if not _has_news(context, state, note_id) or not _has_room(seed_store):
        return []
    if not was_requested and not context.agent.budget.more_than_half_left:
        return []

    # The same state gives the same prompt, so a run that starts again can reuse the reply.
    rng = random.Random(f"{context.world.journal.head}:{note_id}")
    shown = recollections.choose(context, recollections.collect(context), rng)
    if not shown:
        _save_progress(context, state, note_id)
        return []
    reply = context.agent.ask(_PERSONA, _prompt_lines(seed_store, shown), Dream)
    if reply is None:
        return []
    state.dreamed_at = context.now
    _save_progress(context, state, note_id)
    if not reply.seeds:
        return [Thought("Daydreamed, and no idea came of it").as_bookkeeping()]
    thoughts = [_sow_if_sound(seed_store, proposal, shown) for proposal in reply.seeds[:_MOST_SEEDS_PER_CALL]]
    surplus = reply.seeds[_MOST_SEEDS_PER_CALL:_MOST_LOGGED]
    reason = f"a reply has room for {_MOST_SEEDS_PER_CALL} ideas"
    return thoughts + [Thought.dropped(reason, shorten(proposal.topic, LONGEST_TEXT)) for proposal in surplus]


def _asked_recently(context: Context, state: Dreaming) -> bool:
    return state.dreamed_at is not None and context.now < state.dreamed_at + _TIME_BETWEEN_CALLS


def _latest_note_id(context: Context, *, search_all_logs: bool) -> str:
    """Returns the id of the last note that a person wrote in the daily logs, or an empty string."""
    log_names = daily_log.log_names(context.store)
    if not search_all_logs:
        log_names = log_names[-_RECENT_LOGS:]
    context.store.prefetch(log_names)
    for log_name in reversed(log_names):
        if notes := daily_log.notes(context.store, log_name):
            return notes[-1].id
    return ""


def _has_news(context: Context, state: Dreaming, note_id: str) -> bool:
    """Says whether a note or a memorable signal has arrived since the last daydream."""
    if note_id and note_id != state.note:
        return True
    new_signals = context.world.news(state.position)
    return any(recollections.is_memorable(signal) and not signal.background for signal in new_signals)


def _has_room(seed_store: SeedStore) -> bool:
    """Says whether few enough of the model's seeds are still growing."""
    active = [seed for seed in seed_store.seeds if seed.status == "active" and seed.origin == "model"]
    return len(active) < _MOST_ACTIVE_SEEDS


def _save_progress(context: Context, state: Dreaming, note_id: str) -> None:
    """Records that the signals and notes so far are no longer news."""
    state.position = context.world.journal.head
    if note_id:
        state.note = note_id
    DREAMING.save(context.store, state)


def _prompt_lines(seed_store: SeedStore, shown: dict[str, Recollection]) -> list[str]:
    """Returns the recollections, the ideas not to propose, and how the model's earlier ideas were received."""
    lines = [f"[{label}] {recollections.prompt_text(seed_store.context, each)}" for label, each in shown.items()]
    shown_text = " ".join(recollection.text for recollection in shown.values())
    lines += known_idea_lines(seed_store.seeds, seed_store.decisions, shown_text)
    lines += seed_store.context.feedback().track_record(_PERSONA)
    return lines


def _sow_if_sound(seed_store: SeedStore, proposal: ProposedSeed, shown: dict[str, Recollection]) -> Thought:
    """Sows a proposal that rests on two different days."""
    words = " ".join([proposal.topic, proposal.description, *proposal.symptoms])
    cited = _relevant_citations(proposal.evidence, words, shown)
    idea = proposal.as_idea(proposal.description, [recollection.evidence for recollection in cited])
    if len({recollection.day for recollection in cited}) < _FEWEST_DAYS_CITED:
        return Thought.dropped("the idea does not rest on two of the days that were shown", idea.topic, idea.citations)
    return sow_idea(seed_store, idea, source="daydream")


def sow_idea(seed_store: SeedStore, idea: Idea, source: str) -> Thought:
    """Sows a model's idea, unless it is vague, was refused, is growing already, or finds no room."""
    evidence = idea.citations
    if len(key_terms(idea.topic)) < _FEWEST_TOPIC_TERMS:
        return Thought.dropped("the idea is too vague", idea.topic, evidence)
    seed = seed_store.new_seed(
        id=seed_id(*sorted(citation.id for citation in evidence)),
        topic=idea.topic,
        description=idea.description,
        origin="model",
        citations=evidence,
    )
    seed.source = source
    seed.symptoms = idea.symptoms or None
    seed.first_step = idea.first_step or None
    if seed_store.is_refused(seed):
        return Thought.dropped("the idea was refused or muted before", idea.topic, evidence)
    if existing := seed_store.similar_seed(seed):
        seed_store.merge(seed, into=existing)
        text = f"Dreamt again, which waters nothing: {existing.topic}"
        return Thought(text, evidence, origin="model", id=existing.id)
    if not _has_room(seed_store):
        return Thought.dropped(f"{_MOST_ACTIVE_SEEDS} ideas of a model's are growing already", idea.topic, evidence)
    seed_store.sow(seed)
    return Thought(f"Sown: {idea.topic}", evidence, origin="model", id=seed.id)


def _relevant_citations(labels: list[str], idea: str, shown: dict[str, Recollection]) -> list[Recollection]:
    """Returns the cited recollections that were really shown, and that share a key term with the idea."""
    idea_terms = key_terms(idea)
    cited = [shown[label] for label in dict.fromkeys(labels) if label in shown]
    return [recollection for recollection in cited if idea_terms & key_terms(recollection.text)]
