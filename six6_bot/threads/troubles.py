"""Groups the reports that are about one and the same problem, which is called a trouble.

No single clue is enough: "duplicate of" comments are rare, a shared name gives only a topic, and similar text alone
gives loose groups. So similar text must come with titles that agree, and a group must show that it is a repeated cost.
"""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from itertools import combinations
from typing import Literal

from six6_bot.text.terms import names_in
from six6_bot.threads.posts.cues import CRASH
from six6_bot.threads.severity import severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.titles import says_different_things, telling_terms, title_terms
from six6_bot.threads.world import World

TROUBLE_SPAN = timedelta(days=90)
_MOST_FOLLOWED = 20
"""From how many reports of a group the search for more goes on. It bounds the work in a flood of reports."""
_SIMILAR = 0.27
_VERY_SIMILAR = 0.5
_FEWEST_TITLE_TERMS = 2
"""A title such as "spam" or "help" names no trouble."""
_NO_TIME_FOR_A_FIX = timedelta(hours=1)


def _plain_words(title_terms: set[str]) -> set[str]:
    """Returns the terms that are neither names from the code nor numbers.

    A shared name says where two reports are. Only plain words say that the same thing happens there.
    """
    return {term for term in title_terms if "_" not in term and not term.isdigit()}


def closed_without_fix(item: Thread) -> bool:
    """Returns whether a report was called a duplicate, was declined, or was closed too quickly to have been fixed."""
    if item.original:
        return True
    closing = item.last_state
    if closing is None or not item.closed:
        return False
    return closing.state in ("duplicate", "not_planned") or closing.at - item.opened.at <= _NO_TIME_FOR_A_FIX


def _is_crash(item: Thread) -> bool:
    severity = severity_of(item)
    return severity is not None and severity.kind == CRASH


def same_crash(world: World, one: Thread, other: Thread) -> bool:
    """Returns whether both report a crash and share a rare name from a title, which is mostly the function at fault."""
    if not _is_crash(one) or not _is_crash(other):
        return False
    return _title_has_rare_name_from(world, one, other) or _title_has_rare_name_from(world, other, one)


def _title_has_rare_name_from(world: World, item: Thread, other: Thread) -> bool:
    index = world.index
    names = [term for term in title_terms(item.title) if "_" in term] + names_in(item.title)
    return any(index.is_rare(name) and index.has_term(other.subject, name) for name in names)


def alike(world: World, one: Thread, other: Thread) -> bool:
    """Returns whether one report was called a duplicate of the other, or their texts and their titles both agree."""
    if world.original_of(one) is other or world.original_of(other) is one:
        return True
    return one.remembered(f"agrees with {other.subject}", partial(_agree, world, one, other), (other, other.version))


def _agree(world: World, one: Thread, other: Thread) -> bool:
    index = world.index
    score = index.similarity(one.subject, other.subject)
    if score < _SIMILAR:
        return False
    if same_crash(world, one, other):
        return True
    left, right = telling_terms(one.title, other.title)
    if max(len(left), len(right)) < _FEWEST_TITLE_TERMS:
        return False
    if says_different_things(index, (one.subject, one.title), (other.subject, other.title)):
        return False
    shared_words = _plain_words(set(left) & set(right))
    if len(shared_words) >= _shared_words_needed(one, other, score):
        return True
    shares_a_rare_word = len(shared_words) >= 2 and any(map(index.is_rare, shared_words))
    # Two words can be no more than where it happens, so a crash there is not the same as a wrong result.
    return shares_a_rare_word and _is_crash(one) == _is_crash(other)


def _shared_words_needed(one: Thread, other: Thread, score: float) -> int:
    """Returns how many plain words two titles must share. The more else speaks for a match, the fewer."""
    if closed_without_fix(one) and closed_without_fix(other):
        return 1
    if score >= _VERY_SIMILAR:
        return 2
    return 3


def earlier_alike(world: World, item: Thread) -> list[Thread]:
    """Returns earlier reports of the same trouble, the most similar first."""
    matches = world.related(item, least=0 if item.original else _SIMILAR)
    return [match.thread for match in matches if alike(world, item, match.thread)]


def trouble_around(world: World, item: Thread, within: timedelta) -> set[Thread]:
    """Returns the item and the reports that belong with it.

    A report belongs if it was called a duplicate of the item's original, or if it, the item and a third report are all
    alike. A chain of mere pairs would drift from one trouble to the next.
    """
    earliest = item.opened.at - within
    original = world.original_of(item) or item
    duplicates = [other for other in world.duplicates_of(original) if other.opened.at >= earliest]
    members = {item, original, *duplicates}
    earlier = [other for other in earlier_alike(world, item) if other.opened.at >= earliest]
    for one, other in combinations(earlier, 2):
        if not {one, other} <= members and alike(world, one, other) and _is_repeated_cost(world, [item, one, other]):
            members |= {one, other}
    return members


def _is_repeated_cost(world: World, three: list[Thread]) -> bool:
    """Returns whether three alike reports are one trouble that came up again and again.

    Three bugs in one component are alike too, but each gets a fix of its own, and they describe different things.
    """
    unfixed = [item for item in three if closed_without_fix(item)]
    if len(unfixed) >= 2:
        return True
    pairs = list(combinations(three, 2))
    if all(same_crash(world, one, other) for one, other in pairs):
        return True
    return all(_titles_mostly_agree(one, other) for one, other in pairs)


def _titles_mostly_agree(one: Thread, other: Thread) -> bool:
    """Returns whether the plain words that two titles share are more than half of the shorter title."""
    left, right = map(set, telling_terms(one.title, other.title))
    return len(_plain_words(left & right)) > min(len(left), len(right)) / 2


def troubles(world: World, items: list[Thread], within: timedelta, people: int) -> list[list[Thread]]:
    """Returns the troubles that these items belong to and that at least `people` reported, each oldest first."""
    groups: list[set[Thread]] = []
    for item in items:
        if item.opened.trust != "outsider":
            continue
        if any(item in group and len(group) > _MOST_FOLLOWED for group in groups):
            continue  # A flood of one report needs no more proof.
        members = trouble_around(world, item, within)
        if len(reporters(members)) >= people:
            groups = _merge_into(groups, _widened(world, members, within))
    return [sorted(group, key=lambda item: (item.opened.at, item.subject)) for group in groups]


def _widened(world: World, members: set[Thread], within: timedelta) -> set[Thread]:
    """Returns a group together with the reports that belong with its newest members."""
    newest = sorted(members, key=lambda member: member.opened.at)[-_MOST_FOLLOWED:]
    return members.union(*(trouble_around(world, member, within) for member in newest))


def _merge_into(groups: list[set[Thread]], new_group: set[Thread]) -> list[set[Thread]]:
    """Returns the groups with the new one last, which takes in every group that it overlaps."""
    overlapping = [group for group in groups if group & new_group]
    separate = [group for group in groups if not group & new_group]
    return [*separate, new_group.union(*overlapping)]


def cost_of(members: list[Thread]) -> Literal["fault", "question"] | None:
    """Returns what a trouble costs the maintainers, given its reports oldest first.

    It is a "fault" if it is severe, was fixed twice and came back. It is a "question" if the reports of two people were
    closed without a fix.
    """
    fixed = [item for item in members[:-1] if item.closed and not closed_without_fix(item)]
    if len(fixed) >= 2 and all(map(severity_of, fixed)):
        return "fault"
    if len(reporters(filter(closed_without_fix, members))) >= 2:
        return "question"
    return None


def most_central(world: World, items: list[Thread]) -> Thread:
    """Returns the report that most others were called duplicates of, or else the one most like the rest."""
    candidates = items[: 2 * _MOST_FOLLOWED]

    def centrality(item: Thread) -> tuple[int, float]:
        duplicates = [other for other in candidates if world.original_of(other) is item]
        total_similarity = sum(world.index.similarity(item.subject, other.subject) for other in candidates)
        return len(duplicates), total_similarity

    return max(candidates, key=centrality)


def reporters(items: Iterable[Thread]) -> set[str]:
    """Returns the outsiders who opened these items. A maintainer who files three related issues is only planning."""
    return {item.opened.actor for item in items if item.opened.trust == "outsider"}
