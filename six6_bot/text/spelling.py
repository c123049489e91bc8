"""Suggests what a mistyped name was meant to be."""

from collections.abc import Iterable


def nearest(word: str, choices: Iterable[str]) -> str:
    """Returns the choice that is spelled most like the word."""
    from rapidfuzz import fuzz  # Imported here, since only a mistake needs it.

    return max(choices, key=lambda choice: fuzz.ratio(word.lower(), choice))
