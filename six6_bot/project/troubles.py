"""Which reports are about one and the same trouble.

No single signal is enough: "duplicate of" comments are rare, a shared name gives a topic, and similarity alone gives
bags. So similar text must come with titles that agree, and a group must show that it is a repeated cost.
"""

from collections.abc import Iterable
from datetime import timedelta
from functools import cache
from itertools import combinations
from typing import Literal

from six6_bot.project.severity import severity_of
from six6_bot.project.world import TrackerItem, World
from six6_bot.text.terms import terms

TROUBLE_SPAN = timedelta(days=90)
_MOST_FOLLOWED = 20
_SIMILAR = 0.27
_VERY_SIMILAR = 0.5
_SHARED_WORDS = 3
_NO_TIME_FOR_A_FIX = timedelta(hours=1)
_ANY_FAULT = "bug issue problem error throw raise fail failure wrong incorrect broken work cause crash assertion"
"""Words that say only that something is amiss."""


@cache
def _empty_terms() -> frozenset[str]:
    return frozenset(terms(_ANY_FAULT))


def _subject_terms(world: World, item: TrackerItem) -> set[str]:
    return world.index.title_terms(item.subject) - _empty_terms()


def _plain(found: set[str]) -> set[str]:
    """A name from the code says where two reports are, and only plain words say that the same thing happens there."""
    return {term for term in found if "_" not in term and not term.isdigit()}


def turned_away(item: TrackerItem) -> bool:
    """A maintainer spent time on it, and nothing was changed for it."""
    if item.duplicate_of:
        return True
    closing = item.last_state
    if closing is None or not item.closed:
        return False
    return closing.state in ("duplicate", "not_planned") or closing.at - item.opened.at <= _NO_TIME_FOR_A_FIX


def _crashes(item: TrackerItem) -> bool:
    severity = severity_of(item)
    return severity is not None and severity.kind == "a crash"


def same_crash(world: World, one: TrackerItem, other: TrackerItem) -> bool:
    """Both crash, and the title of one has a rare name from the other, which is mostly the function at fault."""
    index = world.index
    return (
        _crashes(one)
        and _crashes(other)
        and any(
            "_" in term and index.is_rare(term) and index.has_term(second.subject, term)
            for first, second in ((one, other), (other, one))
            for term in index.title_terms(first.subject)
        )
    )


def alike(world: World, one: TrackerItem, other: TrackerItem) -> bool:
    if world.original_of(one) is other or world.original_of(other) is one:
        return True
    index = world.index
    score = index.similarity(one.subject, other.subject)
    if score < _SIMILAR:
        return False
    titles = _subject_terms(world, one), _subject_terms(world, other)
    if max(map(len, titles)) < 2:
        return False  # A title such as "spam" or "help" names no trouble.
    words = _plain(titles[0] & titles[1])
    enough = 1 if turned_away(one) and turned_away(other) else 2 if score >= _VERY_SIMILAR else _SHARED_WORDS
    # Two words can be no more than where it happens, so a crash there is not the same as a wrong result.
    distinctive = len(words) >= 2 and any(map(index.is_rare, words)) and _crashes(one) == _crashes(other)
    return len(words) >= enough or distinctive or same_crash(world, one, other)


def seen_before(world: World, item: TrackerItem) -> list[TrackerItem]:
    """Earlier reports of the same trouble, the likeliest original first."""
    near = (match.item for match in world.related(item) if match.score >= _SIMILAR or item.duplicate_of)
    return [other for other in near if alike(world, item, other)]


def trouble_around(world: World, item: TrackerItem, within: timedelta) -> set[TrackerItem]:
    """The item and the reports that hang together with it.

    A report counts if it was tied to the item's original, or if it is in a triangle of links with the item.
    A chain of pairs would drift from one trouble to the next.
    """
    earliest, root = item.opened.at - within, world.original_of(item) or item
    members = {item, root, *(other for other in world.duplicates_of(root) if other.opened.at >= earliest)}
    linked = [other for other in seen_before(world, item) if other.opened.at >= earliest]
    for one, other in combinations(linked, 2):
        if alike(world, one, other) and _is_repeated_cost(world, [item, one, other]):
            members |= {one, other}
    return members


def _is_repeated_cost(world: World, three: list[TrackerItem]) -> bool:
    """Three bugs in one component are alike too, but each is fixed for itself and they describe different things."""
    pairs = list(combinations(three, 2))
    return (
        sum(map(turned_away, three)) >= 2
        or all(same_crash(world, one, other) for one, other in pairs)
        or all(_titles_mostly_agree(world, one, other) for one, other in pairs)
    )


def _titles_mostly_agree(world: World, one: TrackerItem, other: TrackerItem) -> bool:
    left, right = _subject_terms(world, one), _subject_terms(world, other)
    return 2 * len(_plain(left & right)) > min(len(left), len(right))


def troubles(world: World, items: list[TrackerItem], within: timedelta, people: int) -> list[list[TrackerItem]]:
    """The troubles that these items belong to and that enough people have reported, each oldest first."""
    found: list[set[TrackerItem]] = []
    for item in items:
        if any(item in trouble and len(trouble) > _MOST_FOLLOWED for trouble in found):
            continue  # A flood of one report needs no more proof.
        if item.opened.trust == "outsider" and len(reporters(members := trouble_around(world, item, within))) >= people:
            nearest = sorted(members, key=lambda member: member.opened.at)[-_MOST_FOLLOWED:]
            members = members.union(*(trouble_around(world, member, within) for member in nearest))
            overlapping = [trouble for trouble in found if trouble & members]
            found = [trouble for trouble in found if trouble not in overlapping] + [members.union(*overlapping)]
    return [sorted(trouble, key=lambda item: (item.opened.at, item.subject)) for trouble in found]


def cost_of(members: list[TrackerItem]) -> Literal["fault", "question"] | None:
    """A fault that was mended and came back, or a question that is closed again and again. Oldest first."""
    mended = [item for item in members[:-1] if item.closed and not turned_away(item)]
    if len(mended) >= 2 and all(map(severity_of, mended)):
        return "fault"
    return "question" if len(reporters(filter(turned_away, members))) >= 2 else None


def central(world: World, items: list[TrackerItem]) -> TrackerItem:
    """The report that the others were pointed to, or else the one most like the rest."""

    def weight(item: TrackerItem) -> tuple[int, float]:
        pointers = sum(world.original_of(other) is item for other in items)
        return pointers, sum(world.index.similarity(item.subject, other.subject) for other in items)

    items = items[: 2 * _MOST_FOLLOWED]
    return max(items, key=weight)


def reporters(items: Iterable[TrackerItem]) -> set[str]:
    """A maintainer who files three related issues is planning, not suffering."""
    return {item.opened.actor for item in items if item.opened.trust == "outsider"}
