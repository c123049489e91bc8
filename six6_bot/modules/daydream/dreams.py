"""The model's daydream: a few distant days side by side, at most once a day and only after something new."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Citations, Line, Listed
from six6_bot.modules import Context
from six6_bot.modules.daydream.seed_store import SeedStore
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.store import daily_log
from six6_bot.store.files import DREAMING, MEDITATION
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

_PERSONA = "daydream"
_REST = timedelta(days=1)
_DISTANT = timedelta(days=7)
_FROM_TODAY, _DISTANT_DAYS, _FROM_EACH = 4, 4, 2
_RECENT_LOGS = 7
_MOST_SEEDS = 2
_MOST_LIVING = 20
_LONGEST_TOPIC, _LONGEST_TEXT = 100, 300


class Proposal(BaseModel):
    evidence: Citations = []
    topic: Line = Field(json_schema_extra={"maxLength": _LONGEST_TOPIC})
    description: Line = Field(default="", json_schema_extra={"maxLength": _LONGEST_TEXT})
    first_step: Line = Field(default="", json_schema_extra={"maxLength": _LONGEST_TEXT})


class Dream(BaseModel):
    seeds: Annotated[list[Proposal], Listed, Field(json_schema_extra={"maxItems": _MOST_SEEDS})]


@dataclass(frozen=True)
class Memory:
    evidence: Evidence
    text: str
    day: date


def dream(seed_store: SeedStore) -> list[Thought]:
    context, store = seed_store.context, seed_store.context.store
    if not context.agent.ready(_PERSONA):
        return []
    state, requested_job = DREAMING.load(store), context.requested_job == "daydream"
    if not requested_job and state.dreamed_at and context.now < state.dreamed_at + _REST:
        return []
    note = _latest_note(context, all_logs=requested_job)
    fresh = any(_is_memorable(signal) and not signal.background for signal in context.world.log.after(state.position))
    has_room = sum(seed.status == "active" and seed.origin == "model" for seed in seed_store.seeds) < _MOST_LIVING
    if (
        not (fresh or note not in ("", state.note))
        or not has_room
        or not (requested_job or context.agent.budget.half_left)
    ):
        return []
    shown = _sample(_memories(context), random.Random(f"{context.world.log.head}:{note}"))
    answer = context.agent.ask(_PERSONA, _material(seed_store, shown), Dream) if shown else Dream(seeds=[])
    if answer is None:
        return []
    state.position, state.note = context.world.log.head, note or state.note
    state.dreamed_at = context.now if shown else state.dreamed_at
    DREAMING.save(store, state)
    thoughts = [_consider(seed_store, proposal, shown) for proposal in answer.seeds[:_MOST_SEEDS]]
    return thoughts or [Thought("Set distant days side by side, and no idea came of it")] * bool(shown)


def _latest_note(context: Context, *, all_logs: bool) -> str:
    logs = daily_log.days(context.store)[None if all_logs else -_RECENT_LOGS :]
    context.store.prefetch(logs)
    return next((notes[-1].id for name in reversed(logs) if (notes := daily_log.notes(context.store, name))), "")


def _is_memorable(signal: Signal) -> bool:
    return signal.kind in ("issue", "pull", "release", "commit") and signal.trust != "bot" and signal.repo != LOCAL


def _memories(context: Context) -> list[Memory]:
    """Only what came from outside. A dream of its own thoughts would be an echo."""
    store, zone, world = context.store, context.settings.zone, context.world
    found = [(world.cite(s), f"{s.title} | {s.excerpt}") for s in world.log.after(0) if _is_memorable(s)]
    logs = daily_log.recent_or_noted(store, MEDITATION.view(store).logs)
    found += [(note.as_evidence(zone), note.text) for name in logs for note in daily_log.notes(store, name)]
    forgotten = MemoryFile(store, zone, context.now).forgotten_evidence()
    return [Memory(item, text, item.at.astimezone(zone).date()) for item, text in found if item.id not in forgotten]


def _sample(memories: list[Memory], chance: random.Random) -> dict[str, Memory]:
    by_day: dict[date, list[Memory]] = defaultdict(list)
    for memory in memories:
        by_day[memory.day].append(memory)
    if len(by_day) < 2:
        return {}
    *earlier, latest = sorted(by_day)
    distant_first = sorted(earlier, key=lambda day: (latest - day < _DISTANT, chance.random()))
    shares = {latest: _FROM_TODAY} | dict.fromkeys(distant_first[:_DISTANT_DAYS], _FROM_EACH)
    picked = [m for day, share in shares.items() for m in chance.sample(by_day[day], min(share, len(by_day[day])))]
    return {f"e{number}": memory for number, memory in enumerate(picked, 1)}


def _material(seed_store: SeedStore, shown: dict[str, Memory]) -> list[str]:
    lines = [f"[{key}] ({m.day}) {shorten(one_line(m.text), _LONGEST_TEXT)}" for key, m in shown.items()]
    about = key_terms(" ".join(memory.text for memory in shown.values()))
    taken = [
        f"Refused, so do not propose it: {d.finding.summary}" for d in seed_store.decisions if d.status == "rejected"
    ]
    taken += [f"Already an idea, so do not propose it: {s.topic}" for s in seed_store.seeds if s.status != "composted"]
    nearest = sorted(taken, key=lambda line: -len(key_terms(line.partition(": ")[2]) & about))
    return (
        lines
        + [shorten(one_line(line), 160) for line in nearest[:6]]
        + seed_store.context.feedback().track_record(_PERSONA)
    )


def _consider(seed_store: SeedStore, proposal: Proposal, shown: dict[str, Memory]) -> Thought:
    """A seed must speak of what it cites, on two different days. What is dropped is not repeated in the log."""
    topic, description = shorten(proposal.topic, _LONGEST_TOPIC), shorten(proposal.description, _LONGEST_TEXT)
    said = key_terms(f"{topic} {description}")
    cited = [
        shown[key] for key in dict.fromkeys(proposal.evidence) if key in shown and said & key_terms(shown[key].text)
    ]
    if len({memory.day for memory in cited}) < 2 or len(key_terms(topic)) < 2:
        return Thought("Dropped an idea that did not rest on what it was shown")
    evidence = [memory.evidence for memory in cited]
    seed = seed_store.seed(
        digest(*sorted(item.id for item in evidence), length=8), topic, description or topic, "model", evidence
    )
    seed.first_step = shorten(proposal.first_step, _LONGEST_TEXT) or None
    if seed_store.is_refused(seed):
        return Thought("Dropped an idea that was refused or muted before", evidence)
    if twin := seed_store.twin(seed):
        seed_store.merge(seed, twin)
        return Thought(f"Dreamt again, which waters nothing: {twin.topic}", evidence, "model", twin.id)
    seed_store.sow(seed)
    return Thought(f"Sown: {topic}", evidence, "model", seed.id)
