"""The ways in which words fail to name a time."""


class UnclearTime(ValueError):
    """The words name no single time to come. The message says why, to the person who wrote them."""


class NoTime(UnclearTime):
    """The words are no phrase of time at all."""


class AmbiguousTime(UnclearTime):
    """The words can be read in two ways."""

    def __init__(self, words: str, one: str, other: str) -> None:
        super().__init__(f'"{words}" is ambiguous: write {one} or {other}')
