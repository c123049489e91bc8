"""Which reports are about one and the same trouble.

No single signal is enough: "duplicate of" comments are rare, a shared name gives a topic, and similarity alone gives
bags. So two reports are linked by a maintainer's word, or by similar text together with titles that agree.
"""

from datetime import timedelta
from itertools import combinations

from six6_bot.protocol.signals import thread_subject
from six6_bot.recall.world import Item, World

_SIMILAR = 0.28
_CLOSE = 0.42
_SHARED_TITLE_TERMS = 3


def original_of(world: World, item: Item) -> Item | None:
    """The issue that this one was called a duplicate of."""
    if item.duplicate_of is None:
        return None
    original = world.item(thread_subject(item.duplicate_of.repo, int(item.duplicate_of.facts["duplicate_of"])))
    return original if original and original is not item and original.subject in world.index else None


def alike(world: World, one: Item, other: Item) -> bool:
    if original_of(world, one) is other or original_of(world, other) is one:
        return True
    index = world.index
    score = index.similarity(one.subject, other.subject)
    if score < _SIMILAR:
        return False
    shared = {term for term in index.title_terms(one.subject) & index.title_terms(other.subject) if not term.isdigit()}
    rare = {term for term in shared if index.is_rare(term)}
    return len(shared) >= _SHARED_TITLE_TERMS or (bool(rare) and (len(shared) > 1 or score >= _CLOSE))


def seen_before(world: World, item: Item) -> list[Item]:
    """Earlier reports of the same trouble, most alike first."""
    return [match.item for match in world.related(item) if alike(world, item, match.item)]


def trouble_around(world: World, item: Item, within: timedelta) -> list[Item]:
    """The item and the earlier reports that hang together with it, oldest first.

    A report counts if a maintainer tied it to the item's original, or if it is in a triangle of links with the item.
    A chain of pairs would drift from one trouble to the next.
    """
    original = original_of(world, item)
    root = original or item
    near = [other for other in world.issues(item.opened.at - within) if other.duplicate_of]
    members = {item, root, *(other for other in near if original_of(world, other) is root)}
    linked = [other for other in seen_before(world, item) if other.opened.at >= item.opened.at - within]
    for one, other in combinations(linked, 2):
        if alike(world, one, other):
            members |= {one, other}
    return sorted(members, key=lambda member: (member.opened.at, member.subject))


def reporters(items: list[Item]) -> set[str]:
    """A maintainer who files three related issues is planning, not suffering."""
    return {item.opened.actor for item in items if item.opened.trust == "outsider"}
