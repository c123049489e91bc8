"""Compares short texts by their words. Synonyms are beyond it, which is why evidence is compared first."""

import re
from functools import lru_cache

from six6_bot.text.terms import terms

_FILLER = """add allow answer create document enable implement introduce keep let make need new offer once people
please provide regression support test think want way idea issue bug problem error throw fail"""
"""Words that say nothing of what a text is about."""
_SHORT_TEXT_TERMS = 6
"""In a longer text, two shared terms can be a coincidence."""
_NEARLY_SAME_OVERLAP = 0.6
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_DENIAL = re.compile(r"(?i)\b(?:not?|never|cannot|without)\b|n['\u2019]t\b|[不没無无]")
_ENDING = re.compile(r"(?i)\b(?:dropp|remov|gone|instead|anymore|replac|deprecat|stopp|obsolete|revert|ended|retir)")
_SUBJECT_IS_VALUE = re.compile(
    r"(?s)(?P<subject>(?:[Tt]he|[Oo]ur) .{3,60}?) (?:is|are)(?: now)? (?P<value>(?:(?:[A-Z\d`@]|v\d)\S*+\s?){1,3})"
)
_CLAUSE_END = re.compile(r"[.!?;:|,]\s|[。;,\n]| (?:but|so|because) ")


@lru_cache(maxsize=4096)
def key_terms(text: str) -> frozenset[str]:
    """Returns the terms that say what a text is about: all but numbers and filler."""
    return frozenset(term for term in terms(text) if not term.isdecimal()) - frozenset(terms(_FILLER))


def same_words(one: str, other: str) -> bool:
    """Returns whether two texts have nearly the same terms."""
    left = set(terms(one))
    right = set(terms(other))
    if not left or not right:
        return False
    return len(left & right) / len(left | right) >= _NEARLY_SAME_OVERLAP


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
    """Returns whether the clause of the source that is most like the claim affirms or denies as the claim does."""

    def shared_terms(clause: str) -> int:
        return len(key_terms(clause) & key_terms(claim))

    clauses = _CLAUSE_END.split(source)
    most_shared = max(map(shared_terms, clauses))
    nearest = [clause for clause in clauses if shared_terms(clause) == most_shared]
    return any(is_denial(clause) == is_denial(claim) for clause in nearest)


def says_it_ended(text: str) -> bool:
    """Returns whether a text denies something, or says that it was dropped, replaced or the like."""
    return is_denial(text) or _ENDING.search(text) is not None


def repeats(new: str, old: str) -> bool:
    """Returns whether the new text says nothing that the old one does not."""
    if not _numbers(new).issubset(_numbers(old)) or is_denial(new) != is_denial(old):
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
