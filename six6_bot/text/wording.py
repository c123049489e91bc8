"""Compares short texts by their words. Synonyms are beyond it, which is why evidence is compared first."""

import re
from functools import lru_cache

from six6_bot.text.terms import terms

_FILLER = """add allow answer create document enable implement introduce keep let make need new offer once people
please provide regression support test think want way idea issue bug problem error throw fail"""
_SHORT_TEXT = 6
"""In a longer text, two shared terms can be chance."""
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_DENIAL = re.compile(r"(?i)\b(?:not?|never|cannot|without)\b|n['\u2019]t\b|[不没無无]")
_ENDING = re.compile(r"(?i)\b(?:dropp|remov|gone|instead|anymore|replac|deprecat|stopp|obsolete|revert|ended|retir)")
_SETTING = re.compile(r"(?s)((?:[Tt]he|[Oo]ur) .{3,60}?) (?:is|are)(?: now)? ((?:(?:[A-Z\d`@]|v\d)\S*\s?){1,3})")


@lru_cache(maxsize=4096)
def key_terms(text: str) -> frozenset[str]:
    """The terms that say what a text is about."""
    return frozenset(term for term in terms(text) if not term.isdecimal()) - frozenset(terms(_FILLER))


def same_words(one: str, other: str) -> bool:
    """Whether two texts are nearly the same."""
    left, right = set(terms(one)), set(terms(other))
    return bool(left and right) and len(left & right) / len(left | right) >= 0.6


def rewords(one: str, other: str) -> bool:
    """Whether most of what the shorter text is about is in the other too, and they name no different numbers."""
    left, right = key_terms(one), key_terms(other)
    mine, theirs = (set(_NUMBER.findall(re.sub(r"#\d+", "", text))) for text in (one, other))
    if mine - theirs and theirs - mine:
        return False
    shared, (shorter, longer) = len(left & right), sorted(map(len, (left, right)))
    is_enough = shared >= 3 or (shared == 2 and longer <= _SHORT_TEXT)
    return (is_enough and 3 * shared >= 2 * shorter) or (bool(left) and left == right)


def support(claim: str, source: str) -> float:
    """The share of a claim that its source also says. A number that the source lacks makes it none."""
    said = key_terms(claim)
    if not said or not set(_NUMBER.findall(claim)) <= set(_NUMBER.findall(source)):
        return 0
    return len(said & key_terms(source)) / len(said)


def is_denial(text: str) -> bool:
    return _DENIAL.search(text) is not None


def agrees(claim: str, source: str) -> bool:
    """Whether the clause of the source that is most like the claim affirms or denies as the claim does."""
    clauses = re.split(r"[.!?;:|,]\s|[。;,\n]| (?:but|so|because) ", source)
    nearest = max(len(key_terms(clause) & key_terms(claim)) for clause in clauses)
    return any(is_denial(c) == is_denial(claim) for c in clauses if len(key_terms(c) & key_terms(claim)) == nearest)


def tells_of_an_end(text: str) -> bool:
    return is_denial(text) or _ENDING.search(text) is not None


def repeats(new: str, old: str) -> bool:
    """Whether a text says nothing that another does not."""
    alike = set(_NUMBER.findall(new)) <= set(_NUMBER.findall(old)) and is_denial(new) == is_denial(old)
    return alike and bool(key_terms(new)) and key_terms(new) <= key_terms(old)


def outdates(new: str, old: str) -> bool:
    """Whether both give "the X is Y", where Y is a name or a number that differs. Rules can be sure of no more."""
    now, was = (_SETTING.fullmatch(text.strip().rstrip(".")) for text in (new, old))
    return bool(now and was and terms(now[1]) == terms(was[1]) and now[2] != was[2])
