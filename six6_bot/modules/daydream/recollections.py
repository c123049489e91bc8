"""Picks what the model daydreams about: a few things from the latest day, and a few from distant days."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.senses.registry import kind_of
from six6_bot.store import daily_log
from six6_bot.store.files import MEDITATION
from six6_bot.store.memory_file import MemoryFile

_DISTANT_AFTER = timedelta(days=7)
_EARLIER_DAYS = 4
_FROM_LATEST_DAY = 4
_FROM_EACH_EARLIER_DAY = 2


@dataclass(frozen=True)
class Recollection:
    """A signal, or a person's note in a daily log, that the model may be shown."""

    evidence: Evidence
    text: str
    day: date


def is_memorable(signal: Signal) -> bool:
    """Says whether a signal is worth showing to the model."""
    return kind_of(signal).read_by_daydream and signal.trust != "bot" and signal.repo != LOCAL


def collect(context: Context) -> list[Recollection]:
    """Returns all that came from outside and was not forgotten. The bot's own thoughts would only be echoed."""
    store = context.store
    zone = context.settings.zone

    def recollection(evidence: Evidence, text: str) -> Recollection:
        return Recollection(evidence, text, day=evidence.at.astimezone(zone).date())

    candidates = []
    for signal in context.world.log.after(0):
        if is_memorable(signal):
            candidates.append(recollection(context.world.cite(signal), f"{signal.title} | {signal.excerpt}"))
    for log_name in daily_log.logs_with_notes(store, MEDITATION.view(store).logs):
        for note in daily_log.notes(store, log_name):
            candidates.append(recollection(note.as_evidence(zone), note.text))

    forgotten = MemoryFile(store, zone, context.now).forgotten_evidence()
    return [candidate for candidate in candidates if candidate.evidence.id not in forgotten]


def sample(recollections: list[Recollection], rng: random.Random) -> dict[str, Recollection]:
    """Returns a random few, by the labels that the model cites. It is empty unless there are two days to compare."""
    by_day: dict[date, list[Recollection]] = defaultdict(list)
    for recollection in recollections:
        by_day[recollection.day].append(recollection)
    if len(by_day) < 2:
        return {}
    *earlier_days, latest_day = sorted(by_day)

    def distant_first_then_random(day: date) -> tuple[bool, float]:
        is_recent = latest_day - day < _DISTANT_AFTER
        return is_recent, rng.random()

    def pick(day: date, most: int) -> list[Recollection]:
        return rng.sample(by_day[day], min(most, len(by_day[day])))

    earlier_days.sort(key=distant_first_then_random)
    picked = pick(latest_day, _FROM_LATEST_DAY)
    for day in earlier_days[:_EARLIER_DAYS]:
        picked += pick(day, _FROM_EACH_EARLIER_DAY)
    return {f"e{number}": recollection for number, recollection in enumerate(picked, 1)}
