"""Picks what the bot knows already about the texts in a prompt. It needs no index, so a run builds none."""

import math
from collections import Counter
from collections.abc import Collection
from datetime import datetime, tzinfo

from six6_bot.recall.passages import Passage, memory_files
from six6_bot.store.disk import Store
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

_LONGEST_LINE = 200
_WEIGHT_OF_A_FACT = 1.5


def known_passages(store: Store, zone: tzinfo, now: datetime) -> list[Passage]:
    """Returns the facts, the decisions and people's notes, apart from the notes behind a forgotten fact."""
    forgotten = MemoryFile(store, zone, now).forgotten_evidence()
    passages = [passage for name, read in memory_files(store).items() for passage in read(store, name, zone)]
    return [each for each in passages if each.kind in ("fact", "decision", "note") and each.id not in forgotten]


def most_related(passages: list[Passage], texts: list[str], without: Collection[str] = ()) -> list[Passage]:
    """Returns the passages that share words with one of the texts, the closest first. Rare words count for more.

    Only the part of a passage that a prompt shows is compared. `without` holds ids to leave out.
    """
    terms = {passage: key_terms(passage.text[:_LONGEST_LINE]) for passage in passages if passage.id not in without}
    uses = Counter(term for its_terms in terms.values() for term in its_terms)
    rarity = {term: math.log(1 + len(terms) / count) for term, count in uses.items()}
    wanted = [key_terms(text) for text in texts]
    scores = {}
    for passage, its_terms in terms.items():
        score = max((math.fsum(rarity[term] for term in its_terms & each) for each in wanted), default=0)
        if score:
            scores[passage] = score * (_WEIGHT_OF_A_FACT if passage.kind == "fact" else 1)
    return sorted(scores, key=lambda passage: (scores[passage], passage.date), reverse=True)


def prompt_line(passage: Passage) -> str:
    """Returns a passage as a model reads it. A fact comes with its id, by which the model can name it."""
    text = shorten(one_line(passage.text), _LONGEST_LINE)
    if passage.id.startswith(("fact-", "line-")):
        text = f"{passage.id}: {text}"
    return f"Already known, and not evidence: {text} ({passage.date or 'undated'})"
