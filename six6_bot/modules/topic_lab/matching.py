"""Waters a seed with the later reports and notes that show a trouble which it would cure.

With no model the words decide. With one, they decide only on a note about a person's own seed, since a model's has too
many words that a note may share by chance. The model judges all else that may fit, once a day. It has its own place in
the journal, since `six6 note` often runs with no key set.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypeVar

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
from six6_bot.rules.policy.ripeness import people_behind_an_idea
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.text.phrases import count
from six6_bot.threads.event import Event, News

N = TypeVar("N", bound=News)

_PERSONA = "seed-matcher"
_GATHER_FOR = timedelta(hours=20)
_GIVE_UP_AFTER = timedelta(days=7)
"""If no model has answered by then, the words decide."""
_LEAST_LIKENESS = 0.3
_SEEDS_A_SIGNAL = 3
_MOST_SIGNALS_A_CALL = 12
_ROOM_FOR_A_REPORT = Room(body=350, posts=1, post=200)


# The classes of a reply have no docstrings, which would be sent to the model.
class Match(BaseModel, defer_build=True):
    idea: OneLine
    evidence: Citations = []


class Matches(BaseModel, defer_build=True):
    matches: list[Match] | None = None  # None is no verdict at all, and leaves it to the words.


def water_with_news(lab: Lab, new_signals: list[News]) -> None:
    """Waters the seeds of which new reports and notes speak."""
    if not lab.context.agent.has_model(_PERSONA):
        water_by_words(lab, lab.active_seeds(), new_signals)
        return
    peoples_seeds = [seed for seed in lab.active_seeds() if seed.by_hand]
    water_by_words(lab, peoples_seeds, [news for news in new_signals if news.kind == NOTE])
    _water_by_model(lab)


def water_by_words(lab: Lab, seeds: list[Seed], signals: Iterable[News]) -> None:
    """Waters each seed with the reports and notes whose words leave little doubt."""
    signals = _reports_and_notes(signals)
    # A language model judges other words better, so the small one stands in only where there is none.
    meaning = None if lab.context.agent.has_model(_PERSONA) else lab.context.agent.backends.meaning
    for seed in seeds:
        fresh = [signal for signal in signals if _is_news_to(lab, seed, signal)]
        if matched := [signal for signal in fresh if symptoms.matches(seed, signal, meaning)]:
            growth.water_with(lab, seed, matched)


def water_before_planting(lab: Lab, seed: Seed) -> None:
    """Has the model judge at once what may back a seed, so that the seed's Issue lacks no report."""
    if lab.context.agent.has_model(_PERSONA):
        _water_by_model(lab, hurry_for=seed)


def _water_by_model(lab: Lab, hurry_for: Seed | None = None) -> None:
    """Asks the model about the reports and notes that may fit a seed, once the first of them is 20 hours old.

    It asks at once if one of them may fit the seed `hurry_for`.
    """
    context = lab.context
    journal = context.world.journal
    position = reader_position(context.store, _PERSONA) if lab.active_seeds() else journal.head
    if context.is_idle and not hurry_for and not _is_due(lab, _reports_and_notes(journal.after(position))):
        return  # The journal alone has shown that, which spares an idle run the threads.
    signals = [signal for signal in _reports_and_notes(context.world.news(position)) if _likeliest(lab, signal)]
    must_hurry = hurry_for is not None and any(hurry_for in _likeliest(lab, signal) for signal in signals)
    is_due = must_hurry or _is_due(lab, signals)
    if not signals or (is_due and _settle(lab, signals)):
        advance_reader(context.store, _PERSONA, journal.head)
    else:
        advance_reader(context.store, _PERSONA, max(position, signals[0].seq - 1))


def _is_due(lab: Lab, signals: list[N]) -> bool:
    return any(lab.context.is_requested or lab.context.now - signal.at >= _GATHER_FOR for signal in signals)


def _reports_and_notes(signals: Iterable[N]) -> list[N]:
    wanted = [signal for signal in signals if signal.kind in ("issue", "discussion", NOTE) and signal.repo != LOCAL]
    return [signal for signal in wanted if not signal.background and not signal.is_addressed_to_bot][-REPORTS_WEIGHED:]


def _is_news_to(lab: Lab, seed: Seed, signal: News) -> bool:
    """Says whether the signal is later evidence that would count. A rule's seed finds its reports by itself."""
    if lab.context.day_of(signal.at) < lab.context.day_of(time_of(seed.created_at) or lab.context.now):
        return False
    if seed.origin == "rules" and signal.kind != NOTE:
        return False
    is_known = any(evidence.subject == signal.subject for evidence in seed.evidence)
    return not is_known and growth.counts_as_water(lab, seed, signal)


def _likeliest(lab: Lab, signal: News) -> list[Seed]:
    """Returns the few seeds that are worth a model's look.

    Notes are few, and so are a small project's reports, so any seed may do for those, whatever their words.
    """
    seeds = [seed for seed in lab.active_seeds() if _is_news_to(lab, seed, signal)]
    scores = [(symptoms.likeness(lab.context.world, seed, signal), seed) for seed in seeds]
    is_small_project = people_behind_an_idea(lab.context.store, lab.context.settings) == 1
    least = 0 if signal.kind == NOTE or is_small_project else _LEAST_LIKENESS
    scores.sort(key=lambda pair: -pair[0])
    return [seed for score, seed in scores[:_SEEDS_A_SIGNAL] if score >= least]


def _settle(lab: Lab, signals: list[News]) -> bool:
    """Has the model judge the latest signals, and the words any others. Returns False if they wait for the model."""
    evidence = {f"e{number}": signal for number, signal in enumerate(signals[-_MOST_SIGNALS_A_CALL:], 1)}
    ideas = {f"i{number}": seed for number, seed in enumerate(lab.active_seeds(), 1)}
    likeliest = {label: _likeliest(lab, signal) for label, signal in evidence.items()}
    to_check = {idea: [label for label in evidence if seed in likeliest[label]] for idea, seed in ideas.items()}

    lines = [_idea_line(idea, ideas[idea], labels) for idea, labels in to_check.items() if labels]
    lines += [f"[{label}] {_signal_text(lab, signal)}" for label, signal in evidence.items()]
    reply = lab.context.agent.ask(_PERSONA, lines, Matches)
    if reply is None and lab.context.now - signals[0].at < _GIVE_UP_AFTER:
        return False
    matches = reply.matches if reply else None
    water_by_words(lab, lab.active_seeds(), signals if matches is None else signals[:-_MOST_SIGNALS_A_CALL])
    for match in matches or []:
        idea = label_key(match.idea.strip("[]")).removeprefix("idea ")
        confirmed = [label for label in match.evidence if label in to_check.get(idea, [])]
        if confirmed:
            growth.water_with(lab, ideas[idea], [evidence[label] for label in confirmed])
        if confirmed != match.evidence:
            about = ideas[idea].topic if idea in ideas else "an idea that does not exist"
            lab.thoughts.append(Thought.dropped("the model was not asked about that", f"a match for {about}"))
    lab.thoughts.append(Thought(f"Compared {count(len(signals), 'report')} with the seeds").as_bookkeeping())
    return True


def _idea_line(label: str, seed: Seed, labels_to_check: list[str]) -> str:
    cures = f" It would cure: {'; '.join(seed.symptoms)}." if seed.symptoms else ""
    return f"Idea {label}: {seed.topic}. {seed.description}{cures} Check: {', '.join(labels_to_check)}"


def _signal_text(lab: Lab, signal: News) -> str:
    if isinstance(signal, Event):
        return thread_text(lab.context.world, signal.thread, _ROOM_FOR_A_REPORT)
    return f"(a note of the owner's) {signal.excerpt}"
