"""The vectors of the facts, notes, decisions and seeds, by which a search finds them in other words.

They are a cache in the search index, so they are never committed, and go with it when a fact is forgotten.
"""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from six6_bot.recall.meaning import Meaning, Vector
from six6_bot.recall.passages import PassageKind
from six6_bot.recall.ranking import Candidate

_MOST_PASSAGES = 3000
"""On Actions the cache starts empty, and this many take about 20 seconds. Older notes are found by their words."""
_CACHE = "CREATE TABLE IF NOT EXISTS vectors (model, text, vector, PRIMARY KEY (model, text))"
_PASSAGES = f"""SELECT passages.text, vector, passages.rowid, file, id, kind, date, speaker, thread
    FROM passages LEFT JOIN vectors ON vectors.text = passages.text AND model = ?
    WHERE kind IN ('fact', 'outdated', 'note', 'decision', 'seed')
    ORDER BY kind = 'note', date DESC LIMIT {_MOST_PASSAGES}"""


@dataclass(frozen=True)
class Vectors:
    """The passages' vectors, and the model that made them."""

    meaning: Meaning
    by_passage: dict[Candidate, Vector]

    @classmethod
    def of_passages(cls, database: sqlite3.Connection, meaning: Meaning) -> Self | None:
        """Embeds the passages that the cache lacks. Returns None if there is no passage, or no model."""
        database.execute(_CACHE)
        rows = database.execute(_PASSAGES, (meaning.name,)).fetchall()
        if not rows or not meaning.is_available:
            return None
        import numpy as np

        database.execute("DELETE FROM vectors WHERE text NOT IN (SELECT text FROM passages)")
        by_passage = {}
        for text, cached, *columns in rows:
            vector = np.frombuffer(cached, np.float32) if cached else meaning.vector(text)
            by_passage[Candidate(*columns)] = vector
            if not cached:
                database.execute("REPLACE INTO vectors VALUES (?, ?, ?)", (meaning.name, text, vector.tobytes()))
        return cls(meaning, by_passage)

    def closeness(self, query: str, kinds: Collection[PassageKind]) -> dict[Candidate, float]:
        """Returns how close the query is to each passage of these kinds, or with no `kinds` to all."""
        wanted = self.meaning.vector(query)
        return {
            each: float(vector @ wanted) for each, vector in self.by_passage.items() if not kinds or each.kind in kinds
        }
