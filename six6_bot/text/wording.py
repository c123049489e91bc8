"""Compares short texts by their words. Synonyms are beyond it, which is why evidence is compared first."""

import re
from functools import lru_cache

from six6_bot.text import lazy_re
from six6_bot.text.terms import terms

_FILLER = """add allow answer create document enable implement introduce keep let make need new offer once people
please provide regression support test think want way idea issue bug problem error throw fail"""
"""Words that say nothing of what a text is about."""
_SHORT_TEXT_TERMS = 6
"""In a longer text, two shared terms can be a coincidence."""
_NEARLY_SAME_OVERLAP = 0.6
_NUMBER = lazy_re.compile(r"\d+(?:\.\d+)*")
_DENIAL = lazy_re.compile(r"(?i)\b(?:not?|never|cannot|without|none|nobody|nothing)\b|n['\u2019]t\b|[不没無无]")
_GIVING_UP = lazy_re.compile(
    r"(?i)\b(?:stop(?:s|ped|ping)?|quit(?:s|ting)?|avoid(?:s|ed|ing)?|drop(?:s|ped|ping)?|forbid(?:s|den)?|ban(?:s|ned)?"
    r"|prohibit(?:s|ed)?|disallow(?:s|ed)?|refus(?:e|es|ed)|reject(?:s|ed)?|skip(?:s|ped)?|unsupported|off.limits"
    r"|g[ai]ve up|giving up|cut(?:ting)? out|out of scope)\b|禁止|戒"
)
_RESTRICTION = lazy_re.compile(
    r"(?i)\b(?:only|except|unless|until|instead|rather than|at (?:most|least)|remov(?:e|es|ed|ing)|disabl(?:e|es|ed)"
    r"|deprecat(?:e|es|ed))\b"
)
"""Words with which one thing can be said as a denial or without one, as in "only on Mondays"."""
_FEWEST_TERMS_OF_A_CLAUSE = 2
_NEARLY_AS_CLOSE = 0.75
_TERMS_THAT_A_DENIAL_REACHES = 2
_SUBJECT_IS_VALUE = lazy_re.compile(
    r"(?s)(?P<subject>(?:[Tt]he|[Oo]ur) .{3,60}?) (?:is|are)(?: now)? (?P<value>(?:(?:[A-Z\d`@]|v\d)\S*+\s?){1,3})"
)
_CLAUSE_END = lazy_re.compile(r"[.!?;:|,]\s|[。;,\n]| (?:but|so|because|if|since) ")


@lru_cache(maxsize=4096)
def key_terms(text: str) -> frozenset[str]:
    """Returns the terms that say what a text is about: all but numbers and filler."""
    return frozenset(term for term in terms(text) if not term.isdecimal()) - frozenset(terms(_FILLER))


def same_words(one: str, other: str) -> bool:
    """Returns whether two texts have nearly the same terms."""
    left = _all_terms(one)
    right = _all_terms(other)
    if left.isdisjoint(right):
        return False
    return len(left & right) / len(left | right) >= _NEARLY_SAME_OVERLAP


@lru_cache(maxsize=4096)
def _all_terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def rewords(one: str, other: str) -> bool:
    """Returns whether two thirds of what the shorter text is about is in the other too, and no numbers conflict."""
    if _numbers_conflict(one, other):
        return False
    left = key_terms(one)
    right = key_terms(other)
    if left and left == right:
        return True
    shared = len(left & right)
    both_are_short = max(len(left), len(right)) <= _SHORT_TEXT_TERMS
    fewest_shared = 2 if both_are_short else 3
    covers_two_thirds = 3 * shared >= 2 * min(len(left), len(right))
    return shared >= fewest_shared and covers_two_thirds


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def _numbers_conflict(one: str, other: str) -> bool:
    """Returns whether each text has a number that the other lacks. References such as `#12` do not count."""
    left = _numbers(re.sub(r"#\d+", "", one))
    right = _numbers(re.sub(r"#\d+", "", other))
    return not left.issubset(right) and not right.issubset(left)


def support(claim: str, source: str) -> float:
    """Returns the share of a claim's key terms that its source has too, or 0 if the source lacks one of its numbers."""
    claimed = key_terms(claim)
    if not claimed or not _numbers(claim).issubset(_numbers(source)):
        return 0
    return len(claimed & key_terms(source)) / len(claimed)


def is_denial(text: str) -> bool:
    """Returns whether a text holds a word such as "not" or "never"."""
    return _DENIAL.search(text) is not None


def agrees(claim: str, source: str) -> bool:
    """Returns whether a claim is for or against a thing as its source is, clause by clause.

    "Stop coffee after 2pm" and "No coffee after 2pm" agree. A clause that the source hardly speaks of is passed over.
    """
    source_clauses = _CLAUSE_END.split(source)
    clauses = _CLAUSE_END.split(claim)
    overlaps = [[len(key_terms(clause) & key_terms(other)) for other in source_clauses] for clause in clauses]
    enough = min(_FEWEST_TERMS_OF_A_CLAUSE, max(map(max, overlaps)))
    for clause, shared in zip(clauses, overlaps, strict=True):
        most = max(shared)
        nearest = [other for place, other in enumerate(source_clauses) if shared[place] >= _NEARLY_AS_CLOSE * most]
        if most >= enough and all(_contradict(clause, other) for other in nearest):
            return False
    return True


def _contradict(one: str, other: str) -> bool:
    """Returns whether one clause is against the very thing that the other is for. A denial of something else is not."""
    if _stances(one) & _stances(other):
        return False
    against, in_favour = (one, other) if True in _stances(one) else (other, one)
    after_denial = _GIVING_UP.split(_DENIAL.split(against)[-1])[-1]
    denied = terms(after_denial)[:_TERMS_THAT_A_DENIAL_REACHES] or terms(against)
    return not set(denied).isdisjoint(terms(in_favour))


def _stances(clause: str) -> set[bool]:
    """Returns {True} for a clause that is against its subject, {False} for one that is not, and both if unclear."""
    if _RESTRICTION.search(clause):
        return {True, False}
    return {is_denial(clause) != bool(_GIVING_UP.search(clause))}  # "We will not drop it" keeps it.


def repeats(new: str, old: str) -> bool:
    """Returns whether the new text says nothing that the old one does not."""
    if not _numbers(new).issubset(_numbers(old)) or is_denial(new) != is_denial(old):
        return False
    if _stances(new) != _stances(old):  # "Add a dark mode" has no term that "Drop the dark mode" lacks.
        return False
    new_terms = key_terms(new)
    return bool(new_terms) and new_terms.issubset(key_terms(old))


def outdates(new: str, old: str) -> bool:
    """Returns whether both texts say "the X is Y" of one X, where Y is a name or a number that differs.

    That is the only kind of contradiction that is certain without a model.
    """
    new_match = _SUBJECT_IS_VALUE.fullmatch(new.strip().rstrip("."))
    old_match = _SUBJECT_IS_VALUE.fullmatch(old.strip().rstrip("."))
    if not new_match or not old_match:
        return False
    same_subject = terms(new_match["subject"]) == terms(old_match["subject"])
    return same_subject and new_match["value"] != old_match["value"]
