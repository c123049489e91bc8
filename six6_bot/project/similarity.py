"""Measures how alike issues and pull requests are: FTS5 finds the candidates, and TF-IDF ranks them."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable

from six6_bot.text.terms import terms_of_each

_DOT_IN_NAME = re.compile(r"(?<=[^\W\d])\.(?=[^\W\d]\w)")
_COMPONENT_PREFIX = re.compile(r"^(?:[^\s_]+: |\[[^\]]{1,20}\]:? )")
_TITLE_WEIGHT = 3
_MOST_QUERY_TERMS = 16
_MOST_CANDIDATES = 60
# A term is rare if at most this share of the documents has it, or at most this many.
_RARE_SHARE = 0.015
_RARE_COUNT = 8
_GROWTH_BEFORE_REWEIGHING = 1.02


class SimilarityIndex:
    """An index in memory of documents, each a title and a body under a key."""

    def __init__(self) -> None:
        # The garbage collector may close it from any thread.
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("""CREATE VIRTUAL TABLE docs USING fts5(terms, tokenize="ascii tokenchars '_'")""")
        self._keys_by_row: dict[int, str] = {}
        self._term_counts: dict[str, Counter[str]] = {}
        self._title_terms: dict[str, set[str]] = {}
        self._documents_with_term: Counter[str] = Counter()
        self._size_when_weighed = 0
        self._vectors: dict[str, dict[str, float]] = {}
        self._scores: dict[tuple[str, str], float] = {}

    def __del__(self) -> None:
        self._database.close()

    def __contains__(self, key: str) -> bool:
        return key in self._term_counts

    def add(self, documents: list[tuple[str, str, str]]) -> None:
        """Indexes documents, each given as its key, title and body."""
        keys = [key for key, _, _ in documents]
        titles = terms_of_each([title for _, title, _ in documents])
        bodies = terms_of_each([body for _, _, body in documents])
        bare_titles = terms_of_each([_bare_title(title) for _, title, _ in documents], parts=False)
        for key, title, body, bare_title in zip(keys, titles, bodies, bare_titles, strict=True):
            weighted_terms = title * _TITLE_WEIGHT + body
            inserted = self._database.execute("INSERT INTO docs(terms) VALUES (?)", (" ".join(weighted_terms),))
            self._keys_by_row[inserted.lastrowid or 0] = key
            self._title_terms[key] = set(bare_title)
            self._term_counts[key] = Counter(weighted_terms)
            self._documents_with_term.update(self._term_counts[key].keys())
        # A few more documents barely move a term's weight, so the vectors are kept until the index has grown.
        if len(self._keys_by_row) > _GROWTH_BEFORE_REWEIGHING * self._size_when_weighed:
            self._drop_vectors()

    def keep_only(self, keys: set[str]) -> None:
        """Removes every document but these."""
        unwanted = {row: key for row, key in self._keys_by_row.items() if key not in keys}
        for row, key in unwanted.items():
            self._database.execute("DELETE FROM docs WHERE rowid = ?", (row,))
            self._documents_with_term.subtract(self._term_counts[key].keys())
            del self._term_counts[key]
            del self._keys_by_row[row]
            del self._title_terms[key]
        self._drop_vectors()
        self._scores = {}

    def _drop_vectors(self) -> None:
        self._vectors = {}
        self._size_when_weighed = len(self._keys_by_row)

    def is_rare(self, term: str) -> bool:
        """Returns whether few documents have this term."""
        return self._documents_with_term[term] <= max(_RARE_COUNT, _RARE_SHARE * len(self._keys_by_row))

    def title_terms(self, key: str) -> set[str]:
        """Returns a title's terms, without a leading "component:", and with a dotted name as one term."""
        return self._title_terms[key]

    def has_term(self, key: str, term: str) -> bool:
        """Returns whether a document has this term in its title or its body."""
        return term in self._term_counts[key]

    def vector(self, key: str) -> dict[str, float]:
        """Returns the TF-IDF weight of each of a document's terms, scaled to a vector of length 1."""
        if key not in self._vectors:
            counts = self._term_counts[key]
            weights = {term: (1 + math.log(counts[term])) * rarity for term, rarity in self.rarities(counts).items()}
            length = math.hypot(*weights.values()) or 1.0
            self._vectors[key] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[key]

    def similarity(self, one: str, other: str) -> float:
        """Returns the cosine of two documents. It is worked out once, since more documents barely move it."""
        if (one, other) not in self._scores:
            left = self.vector(one)
            right = self.vector(other)
            self._scores[one, other] = math.fsum(left[term] * right[term] for term in left.keys() & right.keys())
        return self._scores[one, other]

    def title_similarity(self, one: str, other: str) -> float:
        """Returns the cosine of two documents' titles alone."""
        left = self.rarities(self._title_terms[one])
        right = self.rarities(self._title_terms[other])
        dot_product = math.fsum(left[term] ** 2 for term in left.keys() & right.keys())
        if dot_product == 0:
            return 0.0
        return dot_product / (math.hypot(*left.values()) * math.hypot(*right.values()))

    def rarities(self, terms: Iterable[str]) -> dict[str, float]:
        """Returns each term's smoothed inverse document frequency."""
        documents = len(self._keys_by_row) + 1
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
                scores[other] = self.similarity(key, other)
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


def _bare_title(title: str) -> str:
    """Turns "lsp: vim.lsp.start fails" into "vim_lsp_start fails"."""
    return _DOT_IN_NAME.sub("_", _COMPONENT_PREFIX.sub("", title))
