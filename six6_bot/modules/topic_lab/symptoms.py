"""Tells by its words whether a new report or note shows a trouble that a seed would cure.

People report symptoms and seeds name remedies, so a seed is compared by its symptoms as well as by its topic.
"""

import re
from itertools import product

from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import NOTE
from six6_bot.recall.meaning import Meaning
from six6_bot.text.wording import key_terms, rewords
from six6_bot.threads.event import News
from six6_bot.threads.world import World

_EVERYDAY_WORDS = """day today week month year morning evening night time work thing good bad great really still
much more most every each would going go went come back put take next last first better well now something"""
"""Words that any two notes may share."""
_PART_OF_A_NOTE = 250
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s*")
_ASKED_FOR = re.compile(r"(?i)\bask(?:s|ed|ing)? (?:again )?for (?:an? |the |some )?(\w+)")
_FEWEST_SHARED_TERMS = 2
_FEWEST_WITH_DESCRIPTION = 3
_OPENING_CHARACTERS = 500
_WEIGHT_IN_BODY = 0.6
_LEAST_CLOSENESS = 0.36


def matches(seed: Seed, signal: News, meaning: Meaning | None) -> bool:
    """Says whether the words leave little doubt. With no language model, only such a match waters a seed."""
    if signal.kind != NOTE:
        return any(rewords(symptom, signal.title) for symptom in seed.symptoms or [])
    if _asks_for(seed, signal.excerpt) or any(_speaks_of(seed, _telling_terms(part)) for part in _parts(signal)):
        return True
    return meaning is not None and meaning.is_available and _is_in_other_words(meaning, seed, signal)


def _is_in_other_words(meaning: Meaning, seed: Seed, signal: News) -> bool:
    """Says whether a note means much the same as the seed's topic or one of its symptoms.

    It must do so without the words that they share, or one word would tie "Watched a Spanish film" to "Learn Spanish".
    """
    for phrase, part in product(_phrases(seed), _parts(signal)):
        other_words = " ".join(word for word in part.split() if key_terms(word).isdisjoint(key_terms(phrase)))
        wanted = meaning.vector(phrase)
        if other_words and all(meaning.vector(text) @ wanted >= _LEAST_CLOSENESS for text in (part, other_words)):
            return True
    return False


def likeness(world: World, seed: Seed, signal: News) -> float:
    """Returns how much of the seed's best-fitting phrase is in the signal, from 0 to 1. Rare words count for more."""
    title_terms = _telling_terms(signal.excerpt if signal.kind == NOTE else signal.title)
    body_terms = _telling_terms(signal.excerpt[:_OPENING_CHARACTERS]) - title_terms
    best = 0.0
    for phrase in _phrases(seed):
        weights = world.index.rarities(_telling_terms(phrase))
        found = sum(weights[term] for term in weights.keys() & title_terms)
        found += _WEIGHT_IN_BODY * sum(weights[term] for term in weights.keys() & body_terms)
        best = max(best, found / (sum(weights.values()) or 1))
    return best


def _asks_for(seed: Seed, note: str) -> bool:
    """Says whether the note tells that somebody asked for a thing that the topic names, as in "Jo asked for undo"."""
    asked_for = _telling_terms(" ".join(_ASKED_FOR.findall(note)))
    return not asked_for.isdisjoint(_telling_terms(seed.topic))


def _speaks_of(seed: Seed, note_terms: frozenset[str]) -> bool:
    """Says whether a note has two words of the topic or of a symptom. With the description's it needs three."""
    for phrase_terms in map(_telling_terms, _phrases(seed)):
        if phrase_terms and len(phrase_terms & note_terms) >= min(_FEWEST_SHARED_TERMS, len(phrase_terms)):
            return True
    topic_terms = _telling_terms(seed.topic)
    shared = (topic_terms | _telling_terms(seed.description)) & note_terms
    return len(shared) >= _FEWEST_WITH_DESCRIPTION and not topic_terms.isdisjoint(shared)


def _parts(note: News) -> list[str]:
    """Returns a short note whole, and a long one by its sentences."""
    return [note.excerpt] if len(note.excerpt) <= _PART_OF_A_NOTE else _SENTENCE_END.split(note.excerpt)


def _phrases(seed: Seed) -> list[str]:
    return [seed.topic, *(seed.symptoms or [])]


def _telling_terms(text: str) -> frozenset[str]:
    return key_terms(text) - key_terms(_EVERYDAY_WORDS)
