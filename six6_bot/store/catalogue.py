"""Keeps the catalogue of issues, in files that each hold a range of numbers. Only a run with news fetches them."""

from collections import defaultdict
from collections.abc import Iterable

from six6_bot.protocol.catalogue import CatalogueEntry
from six6_bot.store.disk import Store
from six6_bot.store.files import CATALOGUE_FOLDER
from six6_bot.store.records import Lines

_NUMBERS_IN_A_FILE = 250


def catalogue_files(store: Store) -> list[Lines[CatalogueEntry]]:
    """Fetches and returns every file of the catalogue."""
    names = store.names(f"{CATALOGUE_FOLDER}*.jsonl")
    store.prefetch(names)
    return [Lines(name, CatalogueEntry) for name in names]


def _file_for(number: int) -> Lines[CatalogueEntry]:
    first = number - number % _NUMBERS_IN_A_FILE
    return Lines(f"{CATALOGUE_FOLDER}{first:06}.jsonl", CatalogueEntry)


class Catalogue:
    """The entries of all repositories. It reads nothing until it is asked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._damaged: set[Lines[CatalogueEntry]] = set()

    def entries(self, repo: str) -> list[CatalogueEntry]:
        """Returns a repository's entries in the order of their numbers."""
        entries = [entry for file in catalogue_files(self._store) for entry in self._read(file) if entry.repo == repo]
        return sorted(entries, key=lambda entry: entry.number)

    def find(self, repo: str, numbers: Iterable[int]) -> dict[int, CatalogueEntry]:
        """Returns the entries with these numbers, as far as there are any."""
        wanted = set(numbers)
        files = set(map(_file_for, wanted))
        self._store.prefetch(file.name for file in files)
        entries = [entry for file in files for entry in self._read(file)]
        return {entry.number: entry for entry in entries if entry.repo == repo and entry.number in wanted}

    def put(self, entries: Iterable[CatalogueEntry]) -> None:
        """Stages these entries in place of any earlier ones for the same issues."""
        by_file = defaultdict(list)
        for entry in entries:
            by_file[_file_for(entry.number)].append(entry)
        self._store.prefetch(file.name for file in by_file)
        for file, new in by_file.items():
            old = self._read(file)
            merged = {(entry.repo, entry.number): entry for entry in [*old, *new]}
            if len(merged) == len(old) + len(new):
                file.append(self._store, *new)
            else:
                file.save(self._store, list(merged.values()))

    def take_damaged(self) -> list[Lines[CatalogueEntry]]:
        """Returns the files in which damaged lines were met since the last call."""
        files = list(self._damaged)
        self._damaged = set()
        return files

    def _read(self, file: Lines[CatalogueEntry]) -> list[CatalogueEntry]:
        if file.damage(self._store):
            self._damaged.add(file)
        return file.view(self._store)
