"""Similarity between threads: FTS5 finds the candidates, and TF-IDF ranks them."""

import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable

from six6_bot.recall.terms import terms

_DOTTED = re.compile(r"(?<=[^\W\d])\.(?=[^\W\d]\w)")
_COMPONENT = re.compile(r"^(?:[^\s_]+: |\[[^\]]{1,20}\]:? )")
_TITLE_WEIGHT = 3
_QUERY_TERMS = 16
_CANDIDATES = 60
_RARE_SHARE = 0.015
_RARE_AT_LEAST = 8


class Index:
    def __init__(self) -> None:
        # The garbage collector may close it from any thread.
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("""CREATE VIRTUAL TABLE docs USING fts5(terms, tokenize="ascii tokenchars '_'")""")
        self._keys: list[str] = []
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
        terms(" ".join(f"{title} {body}" for _, title, body in documents))  # Stems all the new words in one go.
        for key, title, body in documents:
            found = terms(title) * _TITLE_WEIGHT + terms(body)
            self._titles[key] = set(terms(_DOTTED.sub("_", _COMPONENT.sub("", title)), parts=False))
            self._database.execute("INSERT INTO docs(rowid, terms) VALUES (?, ?)", (len(self._keys), " ".join(found)))
            self._keys.append(key)
            self._counts[key] = Counter(found)
            self._frequency.update(set(found))
            self._vectors.clear()

    def is_rare(self, term: str) -> bool:
        return self._frequency[term] <= max(_RARE_AT_LEAST, _RARE_SHARE * len(self._keys))

    def title_terms(self, key: str) -> set[str]:
        """Without a leading "component:", and with a dotted name as one term."""
        return self._titles[key]

    def has_term(self, key: str, term: str) -> bool:
        return term in self._counts[key]

    def vector(self, key: str) -> dict[str, float]:
        if key not in self._vectors:
            size = len(self._keys) + 1
            weights = {
                term: (1 + math.log(times)) * (math.log(size / (1 + self._frequency[term])) + 1)
                for term, times in self._counts[key].items()
            }
            length = math.hypot(*weights.values()) or 1.0
            self._vectors[key] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[key]

    def similarity(self, one: str, other: str) -> float:
        """The cosine, as it was when first asked for: one more document barely moves it."""
        if (one, other) not in self._scores:
            left, right = self.vector(one), self.vector(other)
            self._scores[one, other] = math.fsum(left[term] * right[term] for term in left.keys() & right.keys())
        return self._scores[one, other]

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
