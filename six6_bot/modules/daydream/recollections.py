"""Picks what the model daydreams about: a cluster of related evidence around something new, and one distant item."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.modules import Context
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL
from six6_bot.sources.registry import kind_of
from six6_bot.store import daily_log
from six6_bot.store.files import MEDITATION
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.threads.event import News
from six6_bot.threads.similarity import SimilarityIndex

_DISTANT_AFTER = timedelta(days=7)
_MOST_CENTRES = 15
_MOST_COMPARED = 300
_CLUSTER_SIZE = 7
_SMALL_CLUSTER = 4
_LEAST_SIMILARITY = 0.12
_ROOM_FOR_A_THREAD = Room(body=350, posts=2, post=220)
_LONGEST_TEXT = 500


@dataclass(frozen=True, eq=False)
class Recollection:
    """A signal, or a person's note in a daily log, that the model may be shown."""

    evidence: Evidence
    text: str
    day: date
    is_request: bool
    """It is a note or an issue, in which people say what troubles them. A commit says only what was done."""

    @property
    def voice(self) -> object:
        """Who speaks in it. The owner's notes of each day count as one voice."""
        return self.day if self.evidence.is_note else self.evidence.by


def is_memorable(signal: News) -> bool:
    """Says whether a signal is worth showing to the model."""
    return kind_of(signal).read_by_daydream and signal.trust != "bot" and signal.repo != LOCAL


def collect(context: Context) -> list[Recollection]:
    """Returns all that came from outside and was not forgotten, oldest first. The bot's own words would only echo."""
    store = context.store
    zone = context.settings.zone

    def recollection(evidence: Evidence, text: str, *, is_request: bool) -> Recollection:
        return Recollection(evidence, text, evidence.at.astimezone(zone).date(), is_request)

    candidates = []
    for signal in filter(is_memorable, context.world.news(0)):
        text = f"{signal.title} | {signal.excerpt}"
        candidates.append(recollection(context.world.cite(signal), text, is_request=signal.kind == "issue"))
    for log_name in daily_log.logs_with_notes(store, MEDITATION.view(store).logs):
        for note in daily_log.notes(store, log_name):
            candidates.append(recollection(note.as_evidence(zone), note.text, is_request=True))

    forgotten = MemoryFile(store, zone, context.now).forgotten_evidence()
    remembered = [candidate for candidate in candidates if candidate.evidence.id not in forgotten]
    return sorted(remembered, key=lambda each: each.evidence.at)


def choose(context: Context, recollections: list[Recollection], rng: random.Random) -> dict[str, Recollection]:
    """Returns the cluster and then the distant item, by the labels to cite. It is empty unless they span two days."""
    if len({each.day for each in recollections}) < 2:
        return {}
    requests = [each for each in recollections if each.is_request] or recollections
    cluster = _strongest_cluster(context, requests)
    if len(cluster) < _SMALL_CLUSTER:
        # Words alone miss that two short notes speak of one thing, so the latest get a look too.
        others = [each for each in reversed(requests) if each not in cluster and each.evidence.is_note]
        cluster += others[: _CLUSTER_SIZE - len(cluster)]
    rest = [each for each in recollections if each not in cluster]
    other_days = [each for each in rest if each.day != cluster[0].day]
    distant = [each for each in rest if abs(cluster[0].day - each.day) >= _DISTANT_AFTER]
    picked = cluster + rng.sample(distant or other_days, min(1, len(other_days)))
    return {f"e{number}": recollection for number, recollection in enumerate(picked, 1)}


def prompt_text(context: Context, recollection: Recollection) -> str:
    """Returns a recollection as the model reads it. A thread comes with its last words, and how it ended."""
    item = context.world.thread(recollection.evidence.subject)
    if item:
        return thread_text(context.world, item, _ROOM_FOR_A_THREAD)
    author = "a note of the owner's, " if recollection.evidence.is_note else ""
    return f"({author}{recollection.day}) {shorten(one_line(recollection.text), _LONGEST_TEXT)}"


def _strongest_cluster(context: Context, requests: list[Recollection]) -> list[Recollection]:
    """Returns the one of the latest requests that most other voices agree with, and then what is most like it."""
    centres = [each for each in requests[-_MOST_CENTRES:] if requests[-1].day - each.day <= timedelta(days=1)]
    compared = {each.evidence.id: each for each in requests[-_MOST_COMPARED:]}
    compared |= _older_look_alikes(context, centres, requests)
    index = SimilarityIndex()
    index.add([(key, each.evidence.note, each.text[:_LONGEST_TEXT]) for key, each in compared.items()])

    best: list[Recollection] = []
    best_strength = -1.0
    for centre in reversed(centres):
        scores = index.similar(centre.evidence.id, accept=lambda _: True)[: _CLUSTER_SIZE - 1]
        related = {compared[key]: score for key, score in scores if score >= _LEAST_SIMILARITY}
        best_by_voice = {each.voice: score for each, score in reversed(related.items()) if each.voice != centre.voice}
        strength = sum(best_by_voice.values())
        if strength > best_strength:
            best = [centre, *related]
            best_strength = strength
    return best


def _older_look_alikes(
    context: Context, centres: list[Recollection], requests: list[Recollection]
) -> dict[str, Recollection]:
    """Returns the issues, however old, that the project's own index finds like one of these."""
    items = filter(None, (context.world.thread(centre.evidence.subject) for centre in centres))
    subjects = {match.thread.subject for item in items for match in context.world.related(item)}
    return {each.evidence.id: each for each in requests if each.evidence.id in subjects}
