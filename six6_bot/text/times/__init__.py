"""Reads times as people type them in English, such as "on Friday", "3 March at 9pm" or "2 weeks before 15 March".

`grammar` finds a phrase as a run of parts. `meaning` gives the one moment that fits all of its parts, or refuses.
`commands` sees to it that no word of time is left over, and `notes` picks the dates to come out of free text.
`schedules` reads the times that repeat.
Every function takes the time at which the words were written, in the writer's zone.
"""


class UnclearTime(ValueError):
    """The words name no single time to come. The message says why, to the person who wrote them."""


class NoTime(UnclearTime):
    """The words are no phrase of time at all."""


class AmbiguousTime(UnclearTime):
    """The words can be read in two ways."""

    def __init__(self, words: str, one: str, other: str) -> None:
        super().__init__(f'"{words}" is ambiguous: write {one} or {other}')
