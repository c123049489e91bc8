"""Measures how alike issues and pull requests are: FTS5 finds the candidates, and TF-IDF ranks them."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable

from six6_bot.text.terms import terms_of_each

_NAME_FROM_CODE = re.compile(
    r"""(?x) \b(?=\w)(?: [A-Za-z_]\w{0,40}+(?:(?:\.|::)[A-Za-z_]\w{1,40}){1,6}
      | (?:[a-z]{2,30}+|[A-Z][a-z]{1,30}+[A-Z][a-z]{1,30}+)(?:[A-Z][a-z]{1,30}){1,8} )"""
)
_JOINT_IN_NAME = re.compile(r"\.|::|(?<=[a-z])(?=[A-Z])")
_TITLE_WEIGHT = 3
_MOST_QUERY_TERMS = 16
_MOST_CANDIDATES = 60
# A term is rare if at most this share of the documents has it, or at most this many.
_RARE_SHARE = 0.015
_RARE_COUNT = 8
_GROWTH_BEFORE_REWEIGHING = 1.02
_SPLIT_AT_ONCE = 500
"""The words of all documents together would take more memory than the index."""

Document = tuple[str, str, str]
"""A key, a title and a body."""


class SimilarityIndex:
    """An index in memory of documents, each a title and a body under a key."""

    def __init__(self, document_of: Callable[[str], Document] | None = None) -> None:
        """`document_of` supplies a document that it is asked about and does not have."""
        self._document_of = document_of
        # The garbage collector may close it from any thread.
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            """CREATE VIRTUAL TABLE docs USING fts5(terms, content='', tokenize="ascii tokenchars '_'")"""
        )
        self._keys_by_row: list[str] = []
        self._term_counts: dict[str, Counter[str]] = {}
        self._documents_with_term: Counter[str] = Counter()
        self._size_when_weighed = 0
        self._vectors: dict[str, dict[str, float]] = {}
        self._scores: dict[tuple[str, str], float] = {}

    def __del__(self) -> None:
        self._database.close()

    def __len__(self) -> int:
        return len(self._term_counts)

    def _counts(self, key: str) -> Counter[str]:
        if key not in self._term_counts and self._document_of:
            self.add([self._document_of(key)])
        return self._term_counts[key]

    def add(self, documents: list[Document]) -> None:
        """Indexes documents in place of any with the same keys."""
        for start in range(0, len(documents), _SPLIT_AT_ONCE):
            keys, titles, bodies = zip(*documents[start : start + _SPLIT_AT_ONCE], strict=True)
            for key, title, body in zip(keys, _terms_of(titles), _terms_of(bodies), strict=True):
                self._insert(key, title * _TITLE_WEIGHT + body)
        # A few more documents barely move a term's weight, so the vectors are kept until the index has grown.
        if len(self) > _GROWTH_BEFORE_REWEIGHING * self._size_when_weighed:
            self._vectors = {}
            self._size_when_weighed = len(self)

    def _insert(self, key: str, terms: list[str]) -> None:
        if key in self._term_counts:
            self._remove(key)
        row = len(self._keys_by_row)
        self._database.execute("INSERT INTO docs(rowid, terms) VALUES (?, ?)", (row, " ".join(terms)))
        self._keys_by_row.append(key)
        self._term_counts[key] = Counter(terms)
        self._documents_with_term.update(self._term_counts[key].keys())

    def _remove(self, key: str) -> None:
        """FTS5 keeps no copy of the text here, so it must be told which terms the row had."""
        row = self._keys_by_row.index(key)
        counts = self._term_counts.pop(key)
        deletion = "INSERT INTO docs(docs, rowid, terms) VALUES ('delete', ?, ?)"
        self._database.execute(deletion, (row, " ".join(counts.elements())))
        self._documents_with_term.subtract(counts.keys())
        self._keys_by_row[row] = ""
        self._vectors.pop(key, None)
        self._scores = {pair: score for pair, score in self._scores.items() if key not in pair}

    def is_rare(self, term: str) -> bool:
        """Returns whether few documents have this term."""
        return self._documents_with_term[term] <= max(_RARE_COUNT, _RARE_SHARE * len(self))

    def has_term(self, key: str, term: str) -> bool:
        """Returns whether a document has this term in its title or its body."""
        return term in self._counts(key)

    def vector(self, key: str) -> dict[str, float]:
        """Returns the TF-IDF weight of each of a document's terms, scaled to a vector of length 1."""
        if key not in self._vectors:
            counts = self._counts(key)
            weights = self.rarities(counts)
            weights |= {term: (1 + math.log(count)) * weights[term] for term, count in counts.items() if count > 1}
            length = math.hypot(*weights.values()) or 1.0
            self._vectors[key] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[key]

    def similarity(self, one: str, other: str) -> float:
        """Returns the cosine of two documents. It is worked out once, since more documents barely move it."""
        if (one, other) not in self._scores:
            self._scores[one, other] = self._cosine(one, other)
        return self._scores[one, other]

    def _cosine(self, one: str, other: str) -> float:
        left = self.vector(one)
        right = self.vector(other)
        return math.fsum(left[term] * right[term] for term in left.keys() & right.keys())

    def rarities(self, terms: Iterable[str]) -> dict[str, float]:
        """Returns each term's smoothed inverse document frequency."""
        documents = len(self) + 1
        documents_with_term = self._documents_with_term
        return {term: math.log(documents / (1 + documents_with_term[term])) + 1 for term in terms}

    def similar(self, key: str, accept: Callable[[str], bool]) -> list[tuple[str, float]]:
        """Returns the keys of similar documents that `accept` allows, each with its cosine, best first."""
        query = self._query_for(key)
        if not query:
            return []
        scores: dict[str, float] = {}
        for (row,) in self._database.execute("SELECT rowid FROM docs WHERE docs MATCH ? ORDER BY rank", (query,)):
            other = self._keys_by_row[row]
            if other != key and accept(other):
                scores[other] = self._cosine(key, other)
                if len(scores) == _MOST_CANDIDATES:
                    break
        best_first = sorted(scores, key=lambda other: -scores[other])
        return [(other, scores[other]) for other in best_first]

    def _query_for(self, key: str) -> str:
        """Returns an FTS5 query for the weightiest of a document's terms that another document has too."""
        vector = self.vector(key)
        shared = [term for term in vector if self._documents_with_term[term] > 1]
        shared.sort(key=lambda term: -vector[term])
        return " OR ".join(f'"{term}"' for term in shared[:_MOST_QUERY_TERMS])


def names_in(text: str) -> list[str]:
    """Returns the names from code in one style, so that `steepTimer`, `steep.timer` and `steep_timer` are the same."""
    return [_JOINT_IN_NAME.sub("_", name).lower() for name in _NAME_FROM_CODE.findall(text)]


def _terms_of(texts: Iterable[str]) -> list[list[str]]:
    return terms_of_each([" ".join([text, *names_in(text)]) for text in texts])
