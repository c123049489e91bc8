"""What a few lines of script would do instead of the bot."""

import math
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

Issues = dict[int, dict[str, Any]]
"""A backup's issues, by number."""

_KEYWORDS = re.compile(
    r"(?i)crash|segfault|segv|segmentation|regress|assert|abort|overflow|use.after.free|vulnerab|CVE"
)


def has_keyword(issue: dict[str, Any]) -> bool:
    """Returns whether an issue's title has a word that suggests a severe fault."""
    return bool(_KEYWORDS.search(issue["title"]))


def tf_idf(issues: Issues) -> Callable[[int], list[int]]:
    """Returns a function that gives, for an issue's number, the five earlier issues with the nearest title and body."""
    vectors = _tf_idf_vectors(issues)

    def nearest(number: int) -> list[int]:
        scores = {other: _dot_product(vectors[number], vectors[other]) for other in vectors if other < number}
        return sorted(scores, key=lambda other: scores[other], reverse=True)[:5]

    return nearest


def _tf_idf_vectors(issues: Issues) -> dict[int, dict[str, float]]:
    """Returns each issue's weights by word, scaled to a length of 1."""
    word_counts = {}
    for number, issue in issues.items():
        text = f"{issue['title']} {issue['body'] or ''}".lower()
        word_counts[number] = Counter(re.findall(r"\w\w+", text))
    issues_with_word = Counter(word for counts in word_counts.values() for word in counts)
    vectors = {}
    for number, counts in word_counts.items():
        weights = {}
        for word, count in counts.items():
            rarity = 1 + math.log(len(issues) / issues_with_word[word])
            weights[word] = (1 + math.log(count)) * rarity
        length = math.hypot(*weights.values()) or 1
        vectors[number] = {word: weight / length for word, weight in weights.items()}
    return vectors


def _dot_product(left: dict[str, float], right: dict[str, float]) -> float:
    return sum(left[word] * right[word] for word in left.keys() & right.keys())
