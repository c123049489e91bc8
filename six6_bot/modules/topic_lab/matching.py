"""Finds the later reports and notes that back a seed. Words find the candidates, and a model confirms them."""

from datetime import timedelta

from pydantic import BaseModel

from six6_bot.agent.replies import Citations, OneLine, label_key
from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.modules.topic_lab import growth, symptoms
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.base import time_of
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import LOCAL, NOTE
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.text.phrases import count
from six6_bot.threads.event import News

_PERSONA = "seed-matcher"
_GATHER_FOR = timedelta(hours=20)
_GIVE_UP_AFTER = timedelta(days=7)
"""If no model has answered by then, the words decide."""
_LEAST_LIKENESS = 0.3
_SEEDS_A_SIGNAL = 3
_MOST_SIGNALS_A_CALL = 12
_MOST_WAITING_A_SEED = 12
_ROOM_FOR_A_REPORT = Room(body=350, posts=1, post=200)


# The classes of a reply have no docstrings, which would be sent to the model.
class Match(BaseModel):
    idea: OneLine
    evidence: Citations = []


class Matches(BaseModel):
    matches: list[Match] | None = None  # None is no verdict at all, and leaves it to the words.


def find_candidates(lab: Lab, seeds: list[Seed], new_signals: list[News]) -> None:
    """Notes, with each seed, the new reports and notes whose words plainly speak of it."""
    for signal in _reports_and_notes(new_signals):
        for seed in seeds:
            if _is_news_to(lab, seed, signal) and symptoms.is_plain_match(seed, signal):
                lab.growth_of(seed).unconfirmed.append(lab.context.world.cite(signal))


def find_likely_candidates(lab: Lab) -> None:
    """Adds what is worth a model's look. This has its own position, since `six6 note` often runs with no key set."""
    context = lab.context
    if not context.agent.has_model(_PERSONA):
        return
    log = context.world.journal
    seeds = lab.active_seeds()
    new_signals = context.world.news(reader_position(context.store, _PERSONA)) if seeds else []
    for signal in _reports_and_notes(new_signals):
        for seed in _likeliest(lab, [seed for seed in seeds if _is_news_to(lab, seed, signal)], signal):
            lab.growth_of(seed).unconfirmed.append(context.world.cite(signal))
    for seed in seeds:
        del lab.growth_of(seed).unconfirmed[:-_MOST_WAITING_A_SEED]
    advance_reader(context.store, _PERSONA, log.head)


def _reports_and_notes(signals: list[News]) -> list[News]:
    return [signal for signal in signals if _may_show_a_symptom(signal)][-REPORTS_WEIGHED:]


def confirm(lab: Lab) -> None:
    """Waters each seed with its candidates that hold up. A model is asked once they have gathered for a while."""
    context = lab.context
    seeds = [seed for seed in lab.active_seeds() if lab.growth_of(seed).unconfirmed]
    if not seeds:
        return
    waited = context.now - min(evidence.at for seed in seeds for evidence in lab.growth_of(seed).unconfirmed)
    if not context.agent.has_model(_PERSONA):
        _settle_by_words(lab, seeds)
    elif waited >= _GATHER_FOR or context.is_requested:
        _ask_model(lab, seeds, may_wait=waited < _GIVE_UP_AFTER)


def _may_show_a_symptom(signal: News) -> bool:
    is_report = signal.kind in ("issue", "discussion") and signal.repo != LOCAL
    return (is_report or signal.kind == NOTE) and not signal.background


def _is_news_to(lab: Lab, seed: Seed, signal: News) -> bool:
    """Says whether the signal is later evidence that would count. A rule's seed finds its reports by itself."""
    zone = lab.context.settings.zone
    sown_at = time_of(seed.created_at) or lab.context.now
    if signal.at.astimezone(zone).date() < sown_at.astimezone(zone).date():
        return False
    if seed.origin == "rules" and signal.kind != NOTE:
        return False
    known = [*seed.evidence, *lab.growth_of(seed).unconfirmed]
    return all(evidence.subject != signal.subject for evidence in known) and growth.counts_as_water(lab, seed, signal)


def _likeliest(lab: Lab, seeds: list[Seed], signal: News) -> list[Seed]:
    """Returns the few seeds that are worth a model's look. Notes are few and short, so any may do for one."""
    scores = [(symptoms.likeness(lab.context.world, seed, signal), seed) for seed in seeds]
    least = 0 if signal.kind == NOTE else _LEAST_LIKENESS
    scores.sort(key=lambda pair: -pair[0])
    return [seed for score, seed in scores[:_SEEDS_A_SIGNAL] if score >= least]


def _waiting_signals(lab: Lab, seeds: list[Seed]) -> list[News]:
    """Returns the candidates' signals, oldest first, and lets go of any that is no longer there."""
    world = lab.context.world
    signals: dict[str, News] = {}
    for waiting in (lab.growth_of(seed).unconfirmed for seed in seeds):
        waiting[:] = [evidence for evidence in waiting if world.find(evidence.id)]
        signals |= {evidence.id: signal for evidence in waiting if (signal := world.find(evidence.id))}
    return sorted(signals.values(), key=lambda signal: signal.at)


def _settle_by_words(lab: Lab, seeds: list[Seed]) -> None:
    """Settles the plain matches. The others were found in a run that had a model, and wait a while for the next."""
    signals = _waiting_signals(lab, seeds)
    given_up_before = lab.context.now - _GIVE_UP_AFTER
    for seed in seeds:
        due = [signal for signal in signals if signal.at < given_up_before or symptoms.is_plain_match(seed, signal)]
        _settle(lab, [seed], due, confirmed=None)


def _ask_model(lab: Lab, seeds: list[Seed], *, may_wait: bool) -> None:
    agent = lab.context.agent
    if may_wait and not agent.ready(_PERSONA):
        return
    signals = _waiting_signals(lab, seeds)[:_MOST_SIGNALS_A_CALL]
    by_label = {f"e{number}": signal for number, signal in enumerate(signals, 1)}
    ideas = {f"i{number}": seed for number, seed in enumerate(seeds, 1)}
    reply = agent.ask(_PERSONA, _prompt_lines(lab, ideas, by_label), Matches) if signals else None
    if reply is None and may_wait:
        return
    confirmed = None
    if reply and reply.matches is not None:
        confirmed = _confirmed_pairs(lab, reply.matches, ideas, by_label)
    _settle(lab, seeds, signals, confirmed)
    lab.thoughts.append(Thought(f"Compared {count(len(signals), 'report')} with the seeds").as_bookkeeping())


def _prompt_lines(lab: Lab, ideas: dict[str, Seed], by_label: dict[str, News]) -> list[str]:
    world = lab.context.world
    lines = []
    for idea_label, seed in ideas.items():
        if labels := [label for label, signal in by_label.items() if _is_waiting(lab, seed, signal)]:
            cures = f" It would cure: {'; '.join(seed.symptoms)}." if seed.symptoms else ""
            lines.append(f"Idea {idea_label}: {seed.topic}. {seed.description}{cures} Check: {', '.join(labels)}")
    for label, signal in by_label.items():
        item = world.thread(signal.subject)
        text = thread_text(world, item, _ROOM_FOR_A_REPORT) if item else f"(a note of the owner's) {signal.excerpt}"
        lines.append(f"[{label}] {text}")
    return lines


def _confirmed_pairs(
    lab: Lab, matches: list[Match], ideas: dict[str, Seed], by_label: dict[str, News]
) -> set[tuple[str, str]]:
    """Returns the ids of each seed and signal that the model has matched, among those that it was asked about."""
    pairs = set()
    for match in matches:
        seed = ideas.get(label_key(match.idea.strip("[]")).removeprefix("idea "))
        for label in match.evidence:
            signal = by_label.get(label)
            if seed and signal and _is_waiting(lab, seed, signal):
                pairs.add((seed.id, signal.id))
            else:
                about = seed.topic if seed else "an idea that does not exist"
                lab.thoughts.append(Thought.dropped("the model was not asked about that", f"a match for {about}"))
    return pairs


def _is_waiting(lab: Lab, seed: Seed, signal: News) -> bool:
    return any(evidence.id == signal.id for evidence in lab.growth_of(seed).unconfirmed)


def _settle(lab: Lab, seeds: list[Seed], signals: list[News], confirmed: set[tuple[str, str]] | None) -> None:
    """Waters the seeds with what the model has confirmed, or without its verdict with the plain matches."""
    settled_ids = {signal.id for signal in signals}
    for seed in seeds:
        waiting = [signal for signal in signals if _is_waiting(lab, seed, signal)]
        if confirmed is None:
            matched = [signal for signal in waiting if symptoms.is_plain_match(seed, signal)]
        else:
            matched = [signal for signal in waiting if (seed.id, signal.id) in confirmed]
        record = lab.growth_of(seed)
        record.unconfirmed = [evidence for evidence in record.unconfirmed if evidence.id not in settled_ids]
        growth.water_with(lab, seed, matched)
