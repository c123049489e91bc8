"""Reads an answer that picks several lines of a list, such as "1 3 4" or "all but 2"."""

import re
from typing import NamedTuple

from six6_bot.text import lazy_re

_NUMBERS = r"#?\d\d?(?:(?:,? and |, ?| ?[-&] ?| )#?\d\d?){0,20}"
_SELECTION = lazy_re.compile(
    rf"(?i)(?:yes,? )?(?:(?:only )?(?P<only>{_NUMBERS})|all(?: of them)?"
    rf"|(?:all,? (?:but|except)|except|but not)(?: for)? (?P<left_out>{_NUMBERS}))"
)


class Selection(NamedTuple):
    numbers: frozenset[int]
    leaves_out: bool
    """Whether the numbers are those that are not wanted."""

    def among(self, count: int) -> list[int] | None:
        """Returns the chosen ones of that many lines, or None if a number is not among them."""
        lines = range(1, count + 1)
        if not self.numbers.issubset(lines):
            return None
        return [line for line in lines if (line in self.numbers) != self.leaves_out]


def selection_in(text: str) -> Selection | None:
    """Returns the selection that the whole text is."""
    match = _SELECTION.fullmatch(text.strip().rstrip(".!"))
    if match is None:
        return None
    numbers: set[int] = set()
    for first, last in re.findall(r"(\d+)(?: ?- ?#?(\d+))?", match["only"] or match["left_out"] or ""):
        if last and int(last) < int(first):
            return None
        numbers.update(range(int(first), int(last or first) + 1))
    return Selection(frozenset(numbers), leaves_out=not match["only"])
