"""Similarity between threads: FTS5 finds the candidates, and TF-IDF ranks them."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable

from six6_bot.text.terms import terms_of_each

_DOTTED = re.compile(r"(?<=[^\W\d])\.(?=[^\W\d]\w)")
_COMPONENT = re.compile(r"^(?:[^\s_]+: |\[[^\]]{1,20}\]:? )")
_TITLE_WEIGHT = 3
_QUERY_TERMS = 16
_CANDIDATES = 60
_RARE_SHARE = 0.015
_RARE_AT_LEAST = 8
_REWEIGHED = 1.02


class SimilarityIndex:
    def __init__(self) -> None:
        # The garbage collector may close it from any thread.
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("""CREATE VIRTUAL TABLE docs USING fts5(terms, tokenize="ascii tokenchars '_'")""")
        self._keys: dict[int, str] = {}
        self._weighed_at = 0
        self._counts: dict[str, Counter[str]] = {}
        self._titles: dict[str, set[str]] = {}
        self._frequency: Counter[str] = Counter()
        self._vectors: dict[str, dict[str, float]] = {}
        self._scores: dict[tuple[str, str], float] = {}

    def __del__(self) -> None:
        self._database.close()

    def __contains__(self, key: str) -> bool:
        return key in self._counts

    def add(self, documents: list[tuple[str, str, str]]) -> None:
        """Takes a key, a title and a body for each."""
        titles, bodies = (terms_of_each([document[part] for document in documents]) for part in (1, 2))
        subjects = terms_of_each(
            [_DOTTED.sub("_", _COMPONENT.sub("", title)) for _, title, _ in documents], parts=False
        )
        for (key, *_), title, body, subject in zip(documents, titles, bodies, subjects, strict=True):
            found = title * _TITLE_WEIGHT + body
            row = self._database.execute("INSERT INTO docs(terms) VALUES (?)", (" ".join(found),)).lastrowid or 0
            self._keys[row], self._titles[key], self._counts[key] = key, set(subject), Counter(found)
            self._frequency.update(self._counts[key].keys())
        self._weigh_anew_if_grown()

    def keep_only(self, keys: set[str]) -> None:
        for row, key in [(row, key) for row, key in self._keys.items() if key not in keys]:
            self._database.execute("DELETE FROM docs WHERE rowid = ?", (row,))
            self._frequency.subtract(self._counts.pop(key).keys())
            del self._keys[row], self._titles[key]
        self._vectors, self._scores, self._weighed_at = {}, {}, len(self._keys)

    def _weigh_anew_if_grown(self) -> None:
        """A few more documents barely move a term's weight."""
        if len(self._keys) > _REWEIGHED * self._weighed_at:
            self._vectors, self._weighed_at = {}, len(self._keys)

    def is_rare(self, term: str) -> bool:
        return self._frequency[term] <= max(_RARE_AT_LEAST, _RARE_SHARE * len(self._keys))

    def title_terms(self, key: str) -> set[str]:
        """Without a leading "component:", and with a dotted name as one term."""
        return self._titles[key]

    def has_term(self, key: str, term: str) -> bool:
        return term in self._counts[key]

    def vector(self, key: str) -> dict[str, float]:
        if key not in self._vectors:
            counts = self._counts[key]
            weights = {term: (1 + math.log(counts[term])) * rarity for term, rarity in self._rarities(counts).items()}
            length = math.hypot(*weights.values()) or 1.0
            self._vectors[key] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[key]

    def similarity(self, one: str, other: str) -> float:
        """The cosine, as it was when first asked for: one more document barely moves it."""
        if (one, other) not in self._scores:
            left, right = self.vector(one), self.vector(other)
            self._scores[one, other] = math.fsum(left[term] * right[term] for term in left.keys() & right.keys())
        return self._scores[one, other]

    def title_similarity(self, one: str, other: str) -> float:
        """The cosine of the titles alone."""
        left, right = (self._rarities(self._titles[key]) for key in (one, other))
        shared = math.fsum(left[term] ** 2 for term in left.keys() & right.keys())
        return shared and shared / (math.hypot(*left.values()) * math.hypot(*right.values()))

    def _rarities(self, terms: Iterable[str]) -> dict[str, float]:
        documents, frequency = len(self._keys) + 1, self._frequency
        return {term: math.log(documents / (1 + frequency[term])) + 1 for term in terms}

    def similar(self, key: str, accept: Callable[[str], bool]) -> list[tuple[str, float]]:
        """Accepted keys with their cosine similarity, best first."""
        vector = self.vector(key)
        shared = sorted((term for term in vector if self._frequency[term] > 1), key=lambda term: -vector[term])
        if not shared:
            return []
        query = " OR ".join(f'"{term}"' for term in shared[:_QUERY_TERMS])
        scored: list[tuple[str, float]] = []
        for (row,) in self._database.execute("SELECT rowid FROM docs WHERE docs MATCH ? ORDER BY rank", (query,)):
            if (other := self._keys[row]) != key and accept(other):
                scored.append((other, self.similarity(key, other)))
                if len(scored) == _CANDIDATES:
                    break
        return sorted(scored, key=lambda pair: -pair[1])
