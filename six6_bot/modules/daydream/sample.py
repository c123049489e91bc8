"""Picks what the model daydreams about: a cluster of related evidence, and some from other times beside it.

A cluster is one note or issue, its *centre*, and those that are most like it.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL
from six6_bot.sources.registry import kind_of
from six6_bot.store import daily_log
from six6_bot.store.files import MEDITATION, SEEDS
from six6_bot.text.wording import key_terms
from six6_bot.threads.event import News

_DISTANT_AFTER = timedelta(days=7)
_MOST_CENTRES = 15
_MOST_DRAWS = 5
_CLUSTER_SIZE = 7
_SAMPLE_SIZE = 8
_LEAST_SIMILARITY = 0.12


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
        """Its author, for counting how many agree. Notes all have one author, so each day's count as another."""
        return self.day if self.evidence.is_note else self.evidence.by


def is_memorable(signal: News) -> bool:
    """Says whether a signal is worth showing to the model."""
    is_about_the_project = signal.repo != LOCAL and not signal.is_addressed_to_bot
    return kind_of(signal).read_by_daydream and signal.trust != "bot" and is_about_the_project


def samples(context: Context, rng: random.Random, *, has_news: bool, pressure: int) -> Iterator[list[Recollection]]:
    """Yields samples to choose from: one around the news, if there is any, and then a few from anywhere."""
    everything = _collect(context)
    requests = [each for each in everything if each.is_request] or everything
    if not requests:
        return
    if has_news:
        yield _with_distant_ones(_newest_cluster(context, requests), everything, 1, rng)
    for centre in rng.sample(requests, min(_MOST_DRAWS, len(requests))):
        # The higher the novelty pressure, the less of the sample is what obviously belongs together.
        cluster = [centre, *_related(context, centre, requests)][: max(2, _CLUSTER_SIZE - 2 - pressure)]
        yield _with_distant_ones(cluster, everything, _SAMPLE_SIZE - len(cluster), rng)


def _newest_cluster(context: Context, requests: list[Recollection]) -> list[Recollection]:
    """Returns a cluster around the recent request that most other authors agree with."""
    centres = [each for each in requests[-_MOST_CENTRES:] if requests[-1].day - each.day <= timedelta(days=1)]
    # A seed's own evidence is passed over, or every daydream would come back to that idea.
    taken = {evidence.id for seed in SEEDS.view(context.store) for evidence in seed.evidence}
    centres = [each for each in centres if each.evidence.id not in taken] or centres
    related = {centre: _related(context, centre, requests) for centre in reversed(centres)}
    centre = max(related, key=lambda centre: _agreement(centre, related[centre]))
    # Words alone miss that two short notes speak of one thing, so the latest get a look too.
    latest_notes = [each for each in reversed(requests) if each.evidence.is_note]
    return list(dict.fromkeys([centre, *related[centre], *latest_notes]))[:_CLUSTER_SIZE]


def _with_distant_ones(
    cluster: list[Recollection], everything: list[Recollection], wanted: int, rng: random.Random
) -> list[Recollection]:
    """Adds others at random: from another week if there are enough, and else the furthest in time."""
    others = [each for each in everything if each not in cluster]
    rng.shuffle(others)
    others.sort(key=lambda each: -min(abs(each.day - cluster[0].day), _DISTANT_AFTER))
    return cluster + others[:wanted]


def _collect(context: Context) -> list[Recollection]:
    """Returns all that came from outside and was not forgotten, oldest first. The bot's own words would only echo."""
    store = context.store
    found = []
    for signal in filter(is_memorable, context.world.news(0)):
        text = f"{signal.title} | {signal.excerpt}"
        found.append(Recollection(context.world.cite(signal), text, context.day_of(signal.at), signal.kind == "issue"))
    for log_name in daily_log.logs_with_notes(store, MEDITATION.view(store).logs):
        for note in daily_log.notes(store, log_name):
            evidence = note.as_evidence(context.settings.zone)
            found.append(Recollection(evidence, note.text, context.day_of(evidence.at), is_request=True))
    forgotten = context.open_memory().forgotten_evidence()
    return sorted((each for each in found if each.evidence.id not in forgotten), key=lambda each: each.evidence.at)


def _related(context: Context, centre: Recollection, requests: list[Recollection]) -> dict[Recollection, float]:
    """Returns the requests that are most like this one, the closest first, each with its similarity from 0 to 1."""
    if thread := context.world.thread(centre.evidence.subject):
        by_subject = {match.thread.subject: match.score for match in context.world.related(thread)}
        scores = {each: by_subject.get(each.evidence.subject, 0) for each in requests}
    else:
        scores = {each: _share_of_words(centre.text, each.text) for each in requests if each is not centre}
    closest = sorted(scores, key=lambda each: -scores[each])[: _CLUSTER_SIZE - 1]
    return {each: scores[each] for each in closest if scores[each] >= _LEAST_SIMILARITY}


def _share_of_words(one: str, other: str) -> float:
    return len(key_terms(one) & key_terms(other)) / math.sqrt(len(key_terms(one)) * len(key_terms(other)) or 1)


def _agreement(centre: Recollection, related: dict[Recollection, float]) -> float:
    """Adds up how far others agree with a request. Each voice counts once, with what it said that is closest."""
    return sum({each.voice: score for each, score in reversed(related.items()) if each.voice != centre.voice}.values())
