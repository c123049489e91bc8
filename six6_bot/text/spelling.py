"""Suggests what a mistyped name was meant to be, and tells a mended typo from a rewording."""

import re
from collections.abc import Iterable

_FEWEST_LETTERS = 5
"""In a shorter word one letter often changes the meaning, as from "now" to "not"."""
_FEWEST_LETTERS_OF_A_NEAR_MISS = 4
_LIKENESS_OF_A_NEAR_MISS = 80


def nearest(word: str, choices: Iterable[str]) -> str:
    """Returns the choice that is spelled most like the word."""
    from rapidfuzz import fuzz  # Imported here, since only a mistake needs it.

    return max(choices, key=lambda choice: fuzz.ratio(word.lower(), choice))


def is_near_miss(word: str, choices: Iterable[str]) -> bool:
    """Says whether the word is one of the choices, mistyped. A short word is near too many, as "who" is near "why"."""
    from rapidfuzz import fuzz
    from rapidfuzz.distance import OSA

    return len(word) >= _FEWEST_LETTERS_OF_A_NEAR_MISS and any(
        OSA.distance(word, choice) <= 1 or fuzz.ratio(word, choice) >= _LIKENESS_OF_A_NEAR_MISS for choice in choices
    )


def is_respelling(old: str, new: str) -> bool:
    """Says whether two texts differ only in case, in punctuation, and by one letter in some long words.

    Such an edit does not count as a rewording: it cancels no approval of an action, and erases no quotation.
    """
    from rapidfuzz.distance import OSA

    old_words = re.findall(r"\w+", old.lower())
    new_words = re.findall(r"\w+", new.lower())
    if len(old_words) != len(new_words):
        return False
    changed = [pair for pair in zip(old_words, new_words, strict=True) if pair[0] != pair[1]]
    return all(
        "".join(pair).isalpha() and min(map(len, pair)) >= _FEWEST_LETTERS and OSA.distance(*pair) == 1
        for pair in changed
    )
