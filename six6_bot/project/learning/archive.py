"""One repository's catalogue in memory, indexed by its words."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from six6_bot.project.chains import end_of_chain
from six6_bot.project.similarity import SimilarityIndex
from six6_bot.protocol.catalogue import CatalogueEntry
from six6_bot.protocol.signals import GONE

_TRACE_WEIGHT = 2
_MOST_READ_IN_FULL = 6000
"""Of the issues before these newest ones, a closed one is found by its title and its trace alone."""


class Archive:
    def __init__(self, entries: list[CatalogueEntry]) -> None:
        """`entries` come oldest first."""
        self.entries: dict[int, CatalogueEntry] = {}
        self.index = SimilarityIndex()
        self._duplicates: dict[int, set[int]] = defaultdict(set)
        old = entries[:-_MOST_READ_IN_FULL]
        self.take(entry.model_copy(update={"words": ""}) if entry.closed else entry for entry in old)
        self.take(entries[-_MOST_READ_IN_FULL:])

    def take(self, entries: Iterable[CatalogueEntry]) -> None:
        """Adds entries, or replaces those of the same issues."""
        documents = []
        for entry in entries:
            known = self.entries.get(entry.number)
            self.entries[entry.number] = entry
            if known and known.duplicate_of:
                self._duplicates[known.duplicate_of].discard(entry.number)
            if entry.duplicate_of:
                self._duplicates[entry.duplicate_of].add(entry.number)
            if known is None or _document(known) != _document(entry):
                documents.append(_document(entry))
        self.index.add(documents)

    def vector(self, entry: CatalogueEntry) -> dict[str, float]:
        return self.index.vector(str(entry.number))

    def similar(
        self, entry: CatalogueEntry, accept: Callable[[CatalogueEntry], bool]
    ) -> list[tuple[CatalogueEntry, float]]:
        """Returns the similar entries that `accept` allows, each with its cosine, best first."""

        def is_wanted(key: str) -> bool:
            other = self.entries[int(key)]
            return other.closed != GONE and accept(other)

        return [(self.entries[int(key)], score) for key, score in self.index.similar(str(entry.number), is_wanted)]

    def original_of(self, entry: CatalogueEntry) -> CatalogueEntry:
        """Returns the issue at the end of its chain of duplicates, which is itself if it duplicates none."""
        return self.entries[end_of_chain(entry.number, self._next_in_chain)]

    def has_duplicates(self, entry: CatalogueEntry, before: int) -> bool:
        """Says whether an issue with a number below `before` was called its duplicate."""
        return any(number < before for number in self._duplicates.get(entry.number, ()))

    def _next_in_chain(self, number: int) -> int:
        original = self.entries.get(self.entries[number].duplicate_of)
        return original.number if original and original.closed != GONE else 0


def _document(entry: CatalogueEntry) -> tuple[str, str, str]:
    return str(entry.number), entry.title, " ".join([entry.words, *[entry.trace] * _TRACE_WEIGHT])
