"""What a few lines of script would do instead of the bot."""

import math
import re
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from typing import Any

Issues = dict[int, dict[str, Any]]

_KEYWORDS = re.compile(
    r"(?i)crash|segfault|segv|segmentation|regress|assert|abort|overflow|use.after.free|vulnerab|CVE"
)


def has_keyword(issue: dict[str, Any]) -> bool:
    return bool(_KEYWORDS.search(issue["title"]))


def tf_idf(issues: Issues) -> Callable[[int], list[int]]:
    """Gives the five earlier issues whose title and body are nearest."""
    counts = {n: Counter(re.findall(r"\w\w+", f"{i['title']} {i['body'] or ''}".lower())) for n, i in issues.items()}
    frequency = Counter(word for found in counts.values() for word in found)
    vectors = {}
    for number, found in counts.items():
        weights = {w: (1 + math.log(n)) * (1 + math.log(len(counts) / frequency[w])) for w, n in found.items()}
        length = math.hypot(*weights.values()) or 1
        vectors[number] = {word: weight / length for word, weight in weights.items()}

    def nearest(number: int) -> list[int]:
        own = vectors[number]
        scores = {
            n: sum(own[w] * other[w] for w in own.keys() & other.keys()) for n, other in vectors.items() if n < number
        }
        return sorted(scores, key=scores.__getitem__, reverse=True)[:5]

    return nearest


def twins(opened: list[dict[str, Any]]) -> int:
    """Pairs of Issues with one title, or in which half of the one's evidence is in the other."""
    pairs = ((one, other, set(one["evidence"]), set(other["evidence"])) for one, other in combinations(opened, 2))
    return sum(
        one["title"] == other["title"] or 0 < min(len(left), len(right)) <= 2 * len(left & right)
        for one, other, left, right in pairs
    )
