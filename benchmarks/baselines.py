"""What a few lines of script would do instead of the bot."""

import re
from collections.abc import Callable
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

Issues = dict[int, dict[str, Any]]
"""A backup's issues, by number."""

_KEYWORDS = re.compile(
    r"(?i)crash|segfault|segv|segmentation|regress|assert|abort|overflow|use.after.free|vulnerab|CVE"
)


def has_keyword(issue: dict[str, Any]) -> bool:
    """Returns whether an issue's title has a word that suggests a severe fault."""
    return bool(_KEYWORDS.search(issue["title"]))


def labels_of(issue: dict[str, Any]) -> set[str]:
    return {label["name"] for label in issue["labels"]}


def tf_idf(issues: Issues) -> Callable[[int], list[int]]:
    """Returns a function that gives, for an issue's number, the five earlier issues with the nearest title and body."""
    numbers = list(issues)
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(map(_text, issues.values()))

    def nearest(number: int) -> list[int]:
        row = numbers.index(number)
        scores = (vectors[:row] @ vectors[row].T).toarray().ravel()
        return [numbers[other] for other in (-scores).argsort()[:5]]

    return nearest


def chances(past: Issues, future: Issues, classes: dict[str, set[str]]) -> dict[int, dict[str, float]]:
    """Returns each future issue's chance of each class, by logistic regression on the past.

    A class is given as the labels that put an issue in it.
    """
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2)
    examples = vectorizer.fit_transform(_text(issue, title_weight=3) for issue in past.values())
    unseen = vectorizer.transform(_text(issue, title_weight=3) for issue in future.values())
    result: dict[int, dict[str, float]] = {number: {} for number in future}
    for name, labels in classes.items():
        truths = [bool(labels & labels_of(issue)) for issue in past.values()]
        model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear").fit(examples, truths)
        for number, chance in zip(future, model.predict_proba(unseen)[:, 1], strict=True):
            result[number][name] = chance
    return result


def _text(issue: dict[str, Any], title_weight: int = 1) -> str:
    return " ".join([*[issue["title"]] * title_weight, issue["body"] or ""])
