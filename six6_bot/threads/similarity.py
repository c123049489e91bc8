"""Measures how alike issues and pull requests are, by the cosine of their TF-IDF vectors."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from six6_bot.text.terms import names_in, terms_of_each

_TITLE_WEIGHT = 3
_LEAST_SIMILARITY = 0.04
"""Below this, two reports share only what any two might."""
# A term is rare if at most this share of the documents has it, or at most this many.
_RARE_SHARE = 0.015
_RARE_COUNT = 8
_SPLIT_AT_ONCE = 500
"""The words of all documents together would take more memory than the index."""

Document = tuple[str, str, str]
"""A key, a title and a body."""


class SimilarityIndex:
    """An index in memory of documents, each a title and a body under a key.

    It is a sparse matrix with a row for each document and a column for each term. The cells that are not empty stand
    in flat arrays, row after row, so that one multiplication compares a document with all the others.
    """

    def __init__(self, document_of: Callable[[str], Document] | None = None) -> None:
        """`document_of` supplies a document that it is asked about and does not have."""
        self._document_of = document_of
        self._column_of: dict[str, int] = defaultdict(count().__next__)
        """Looking up a new term gives it the next column."""
        self._terms: list[str] = []
        self._documents_with_term = np.zeros(0, dtype=np.intp)
        self._row_of: dict[str, int] = {}
        self._keys: list[str] = []
        self._starts = np.zeros(1, dtype=np.intp)
        """Where the cells of each row begin, and last where they all end."""
        self._columns = np.zeros(0, dtype=np.intp)
        self._frequencies = np.zeros(0, dtype=np.float32)
        self._weights: NDArray[np.float32] | None = None
        self._scores: dict[tuple[str, str], float] = {}

    def __len__(self) -> int:
        return len(self._row_of)

    def add(self, documents: list[Document]) -> None:
        """Indexes documents, which have different keys, in place of any with the same keys."""
        for start in range(0, len(documents), _SPLIT_AT_ONCE):
            keys, titles, bodies = zip(*documents[start : start + _SPLIT_AT_ONCE], strict=True)
            for key in self._row_of.keys() & keys:
                self._remove(key)
            parts = zip(keys, _terms_of(titles), _terms_of(bodies), strict=True)
            # NumPy cannot sum an empty row, so a document with no words gets a term that no other can have.
            self._append(keys, [title * _TITLE_WEIGHT + body or [f"no words in {key}"] for key, title, body in parts])
        self._weights = None

    def _append(self, keys: tuple[str, ...], terms_by_row: list[list[str]]) -> None:
        used = np.fromiter(map(self._column_of.__getitem__, chain.from_iterable(terms_by_row)), dtype=np.intp)
        used_in_row = np.repeat(np.arange(len(keys)), list(map(len, terms_by_row)))
        width = len(self._column_of)
        cells, uses = np.unique(used_in_row * width + used, return_counts=True)
        rows, columns = np.divmod(cells, width)
        documents_with_term = np.bincount(columns, minlength=width)
        documents_with_term[: len(self._terms)] += self._documents_with_term
        self._documents_with_term = documents_with_term
        new_terms = list(islice(reversed(self._column_of), width - len(self._terms)))  # They were entered last.
        self._terms += reversed(new_terms)
        self._row_of.update(zip(keys, count(len(self._keys))))
        self._keys += keys
        self._starts = np.append(self._starts, self._starts[-1] + np.bincount(rows).cumsum())
        self._columns = np.append(self._columns, columns)
        self._frequencies = np.append(self._frequencies, 1 + np.log(uses, dtype=np.float32))

    def _remove(self, key: str) -> None:
        """Leaves a row of zeros, which is similar to nothing."""
        cells = self._cells(key)
        self._documents_with_term[self._columns[cells]] -= 1
        self._frequencies[cells] = 0
        self._scores = {pair: score for pair, score in self._scores.items() if key not in pair}

    def _cells(self, key: str) -> slice:
        if key not in self._row_of and self._document_of:
            self.add([self._document_of(key)])
        row = self._row_of[key]
        return slice(self._starts[row], self._starts[row + 1])

    def _documents_with(self, term: str) -> int:
        return int(self._documents_with_term[self._column_of[term]]) if term in self._column_of else 0

    def is_rare(self, term: str) -> bool:
        """Returns whether few documents have this term."""
        return self._documents_with(term) <= max(_RARE_COUNT, _RARE_SHARE * len(self))

    def has_term(self, key: str, term: str) -> bool:
        """Returns whether a document has this term in its title or its body."""
        cells = self._cells(key)
        return self._column_of.get(term, -1) in self._columns[cells]

    def rarities(self, terms: Iterable[str]) -> dict[str, float]:
        """Returns each term's smoothed inverse document frequency."""
        counts = {term: self._documents_with(term) for term in terms}
        return dict(zip(counts, self._rarities(np.fromiter(counts.values(), np.intp)).tolist(), strict=True))

    def _rarities(self, documents_with_term: NDArray[np.intp]) -> NDArray[np.float32]:
        return 1 + np.log((1 + len(self)) / (1 + documents_with_term), dtype=np.float32)

    def vector(self, key: str) -> dict[str, float]:
        """Returns the TF-IDF weight of each of a document's terms, scaled to a vector of length 1."""
        cells = self._cells(key)
        columns = self._columns[cells]
        weights = self._frequencies[cells] * self._rarities(self._documents_with_term[columns])
        weights /= math.sqrt(weights @ weights)
        return dict(zip(map(self._terms.__getitem__, columns.tolist()), weights.tolist(), strict=True))

    def similarity(self, one: str, other: str) -> float:
        """Returns the cosine of two documents. It is worked out once, since more documents barely move it."""
        if (one, other) not in self._scores:
            left = self.vector(one)
            right = self.vector(other)
            self._scores[one, other] = math.fsum(left[term] * right[term] for term in left.keys() & right.keys())
        return self._scores[one, other]

    def similar(self, key: str) -> Iterator[tuple[str, float]]:
        """Yields the keys of the documents that are like this one, each with its cosine, best first."""
        cells = self._cells(key)
        weights = self._weighed()
        wanted = np.zeros(len(self._terms), dtype=np.float32)
        wanted[self._columns[cells]] = weights[cells]
        scores = np.add.reduceat(weights * wanted.take(self._columns), self._starts[:-1])
        scores[self._row_of[key]] = 0
        rows = np.flatnonzero(scores >= _LEAST_SIMILARITY)
        for row in rows[np.argsort(-scores[rows], kind="stable")]:
            yield self._keys[row], float(scores[row])

    def _weighed(self) -> NDArray[np.float32]:
        """Returns the cells of every document's `vector`."""
        if self._weights is None:
            weights = self._frequencies * self._rarities(self._documents_with_term).take(self._columns)
            lengths = np.sqrt(np.add.reduceat(weights * weights, self._starts[:-1]))
            self._weights = weights / np.repeat(np.maximum(lengths, 1), np.diff(self._starts))
        return self._weights


def _terms_of(texts: Iterable[str]) -> list[list[str]]:
    return terms_of_each([" ".join([text, *names_in(text)]) for text in texts])
