"""Tells whether the bot has drawn a conclusion from some evidence before, in whichever module."""

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import thread_subject
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import NOTABLE
from six6_bot.store.disk import Store
from six6_bot.store.files import SEEDS, SUBCONSCIOUS
from six6_bot.threads.references import referenced_numbers


def was_thought_before(store: Store, evidence: list[Evidence]) -> bool:
    """Says whether a model's finding or a seed of the bot's rests on most of this evidence already.

    What comes of it again is kept and logged, but is no new thought for a person to review.
    """
    entries = [entry for entry in SUBCONSCIOUS.view(store).all_entries() if entry.origin == "model"]
    earlier = [_subjects_of(entry) for entry in entries if entry.importance >= NOTABLE]
    earlier += [{piece.subject for piece in seed.evidence} for seed in SEEDS.view(store) if not seed.by_hand]
    subjects = {piece.subject for piece in evidence}
    most_shared = max((len(subjects & other) for other in earlier), default=0)
    return most_shared > max(1, len(subjects) / 2)


def _subjects_of(entry: Entry) -> set[str]:
    """Returns what a finding cites, and the threads that it names from its model's earlier thoughts."""
    repo = entry.repo or ""
    named = {thread_subject(repo, number) for number in referenced_numbers(repo, entry.summary)}
    return named | {piece.subject for piece in entry.evidence}
