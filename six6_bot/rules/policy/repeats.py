"""Tells whether the bot has drawn a conclusion from some evidence before, in whichever module."""

from six6_bot.protocol.findings import Evidence
from six6_bot.rules.importance import NOTABLE
from six6_bot.store.disk import Store
from six6_bot.store.files import SEEDS, SUBCONSCIOUS


def was_thought_before(store: Store, evidence: list[Evidence]) -> bool:
    """Says whether a model's finding or a seed of the bot's rests on most of this evidence already.

    What comes of it again is kept and logged, but is no new thought for a person to review.
    """
    entries = [entry for entry in SUBCONSCIOUS.view(store).all_entries() if entry.origin == "model"]
    earlier = [entry.evidence for entry in entries if entry.importance >= NOTABLE]
    earlier += [seed.evidence for seed in SEEDS.view(store) if not seed.by_hand]
    subjects = {piece.subject for piece in evidence}
    most_shared = max((len(subjects & {piece.subject for piece in other}) for other in earlier), default=0)
    return most_shared > max(1, len(subjects) / 2)
