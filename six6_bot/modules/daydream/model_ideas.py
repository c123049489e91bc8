"""Asks a model for ideas that link distant days, at most once a day and only after something new."""

import random
from datetime import timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Citations, Listed, OneLine
from six6_bot.modules import Context
from six6_bot.modules.daydream import recollections
from six6_bot.modules.daydream.recollections import Recollection
from six6_bot.modules.daydream.seed_store import SeedStore, seed_id
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Dreaming
from six6_bot.store import daily_log
from six6_bot.store.files import DREAMING
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

_PERSONA = "daydream"
_TIME_BETWEEN_CALLS = timedelta(days=1)
_RECENT_LOGS = 7
_MOST_SEEDS_PER_CALL = 2
_MOST_ACTIVE_SEEDS = 20
_LONGEST_TOPIC = 100
_LONGEST_TEXT = 300
_MOST_EXCLUSIONS = 6
_LONGEST_EXCLUSION = 160
_FEWEST_DAYS_CITED = 2
_FEWEST_TOPIC_TERMS = 2


# One idea, as the model gives it. A docstring here or on `Dream` would be sent to the model, and this name is too.
class ProposedSeed(BaseModel):
    evidence: Citations = []
    topic: OneLine = Field(json_schema_extra={"maxLength": _LONGEST_TOPIC})
    description: OneLine = Field(default="", json_schema_extra={"maxLength": _LONGEST_TEXT})
    first_step: OneLine = Field(default="", json_schema_extra={"maxLength": _LONGEST_TEXT})


# The model's whole reply.
class Dream(BaseModel):
    seeds: Annotated[list[ProposedSeed], Listed, Field(json_schema_extra={"maxItems": _MOST_SEEDS_PER_CALL})]


def sow(seed_store: SeedStore) -> list[Thought]:
    """Asks the model for ideas if that is due, and sows those that pass the checks."""
    context = seed_store.context
    if not context.agent.ready(_PERSONA):
        return []
    state = DREAMING.load(context.store)
    was_requested = context.requested_job == "daydream"
    if _asked_recently(context, state) and not was_requested:
        return []
    note_id = _latest_note_id(context, search_all_logs=was_requested)
    if not _has_news(context, state, note_id) or not _has_room(seed_store):
        return []
    if not was_requested and not context.agent.budget.more_than_half_left:
        return []

    # The same state gives the same prompt, so a run that starts again can reuse the reply.
    rng = random.Random(f"{context.world.log.head}:{note_id}")
    shown = recollections.sample(recollections.collect(context), rng)
    if not shown:
        _save_progress(context, state, note_id)
        return []
    reply = context.agent.ask(_PERSONA, _prompt_lines(seed_store, shown), Dream)
    if reply is None:
        return []
    state.dreamed_at = context.now
    _save_progress(context, state, note_id)
    if not reply.seeds:
        return [Thought("Set distant days side by side, and no idea came of it")]
    return [_sow_if_sound(seed_store, proposal, shown) for proposal in reply.seeds[:_MOST_SEEDS_PER_CALL]]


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
    new_signals = context.world.log.after(state.position)
    return any(recollections.is_memorable(signal) and not signal.background for signal in new_signals)


def _has_room(seed_store: SeedStore) -> bool:
    """Says whether few enough of the model's seeds are still growing."""
    active = [seed for seed in seed_store.seeds if seed.status == "active" and seed.origin == "model"]
    return len(active) < _MOST_ACTIVE_SEEDS


def _save_progress(context: Context, state: Dreaming, note_id: str) -> None:
    """Records that the signals and notes so far are no longer news."""
    state.position = context.world.log.head
    if note_id:
        state.note = note_id
    DREAMING.save(context.store, state)


def _prompt_lines(seed_store: SeedStore, shown: dict[str, Recollection]) -> list[str]:
    """Returns the recollections, the ideas not to propose, and how the model's earlier ideas were received."""
    lines = []
    for label, recollection in shown.items():
        text = shorten(one_line(recollection.text), _LONGEST_TEXT)
        lines.append(f"[{label}] ({recollection.day}) {text}")
    lines += _exclusions(seed_store, shown)
    lines += seed_store.context.feedback().track_record(_PERSONA)
    return lines


def _exclusions(seed_store: SeedStore, shown: dict[str, Recollection]) -> list[str]:
    """Returns a line for each of the refused or existing ideas that are nearest to what the model is shown."""
    lines = []
    for decision in seed_store.decisions:
        if decision.status == "rejected":
            lines.append(f"Refused, so do not propose it: {decision.finding.summary}")
    for seed in seed_store.seeds:
        if seed.status != "composted":
            lines.append(f"Already an idea, so do not propose it: {seed.topic}")
    shown_terms = key_terms(" ".join(recollection.text for recollection in shown.values()))

    def shared_terms(line: str) -> int:
        _, _, idea = line.partition(": ")
        return len(key_terms(idea) & shown_terms)

    lines.sort(key=shared_terms, reverse=True)
    return [shorten(one_line(line), _LONGEST_EXCLUSION) for line in lines[:_MOST_EXCLUSIONS]]


def _sow_if_sound(seed_store: SeedStore, proposal: ProposedSeed, shown: dict[str, Recollection]) -> Thought:
    """Sows a proposal that rests on two different days and is new. The text of a dropped one is not logged."""
    topic = shorten(proposal.topic, _LONGEST_TOPIC)
    description = shorten(proposal.description, _LONGEST_TEXT)
    cited = _relevant_citations(proposal.evidence, f"{topic} {description}", shown)
    days_cited = {recollection.day for recollection in cited}
    if len(days_cited) < _FEWEST_DAYS_CITED or len(key_terms(topic)) < _FEWEST_TOPIC_TERMS:
        return Thought("Dropped an idea that did not rest on what it was shown")

    evidence = [recollection.evidence for recollection in cited]
    seed = seed_store.new_seed(
        id=seed_id(*sorted(citation.id for citation in evidence)),
        topic=topic,
        description=description or topic,
        origin="model",
        citations=evidence,
    )
    seed.first_step = shorten(proposal.first_step, _LONGEST_TEXT) or None
    if seed_store.is_refused(seed):
        return Thought("Dropped an idea that was refused or muted before", evidence)
    if existing := seed_store.similar_seed(seed):
        seed_store.merge_citations(seed, into=existing)
        text = f"Dreamt again, which waters nothing: {existing.topic}"
        return Thought(text, evidence, origin="model", id=existing.id)
    seed_store.sow(seed)
    return Thought(f"Sown: {topic}", evidence, origin="model", id=seed.id)


def _relevant_citations(labels: list[str], idea: str, shown: dict[str, Recollection]) -> list[Recollection]:
    """Returns the cited recollections that were really shown, and that share a key term with the idea."""
    idea_terms = key_terms(idea)
    cited = [shown[label] for label in dict.fromkeys(labels) if label in shown]
    return [recollection for recollection in cited if idea_terms & key_terms(recollection.text)]
