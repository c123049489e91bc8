"""Learns which labels a project gives to which reports, and how sure it must be to propose one."""

import math
from collections import Counter

from six6_bot.text.terms import terms
from six6_bot.threads.label_names import Sort, sort_of
from six6_bot.threads.learning.linear import LinearModel
from six6_bot.threads.learning.past_issues import PastIssues
from six6_bot.threads.thread import Thread

_FIRST_STEP = 2.0
_FEWEST_USES = 5
_MOST_LABELS = 150
_HELD_BACK_SHARE = 0.25
_WANTED_PRECISION = 0.88
_FEWEST_RIGHT = 4
_NAMED_IN_TITLE = 1.0
"""What a label's score gains if the title has its name."""
_LEAST_SCORE = -0.4
_MOST_AREAS = 2


class LabelProposer:
    def __init__(self, past: PastIssues, examples: list[Thread]) -> None:
        """`examples` come oldest first. It first learns from the older ones, to see on the newest when it is right."""
        self._past = past
        uses = Counter(label for example in examples for label in example.labels if sort_of(label) != "state")
        self._labels = [label for label, count in uses.most_common(_MOST_LABELS) if count >= _FEWEST_USES]
        self._terms_of = {label: set(terms(label.rpartition(":")[2].rpartition("/")[2])) for label in self._labels}
        self._bars: dict[Sort, float] = {}
        if len(self._labels) < 2:
            return
        split = round(len(examples) * (1 - _HELD_BACK_SHARE))
        vectors = list(map(past.vector, examples))
        labels_of_each = [set(example.labels) for example in examples]
        self._model = LinearModel(vectors[:split], labels_of_each[:split], self._labels, _FIRST_STEP)
        self._bars = {sort: self._bar_for(sort, examples[split:]) for sort in ("area", "type")}
        self._model = LinearModel(vectors, labels_of_each, self._labels, _FIRST_STEP)

    def propose(self, issue: Thread) -> list[str]:
        """Returns the labels that it is sure of: the areas, best first, and then the type."""
        proposed = []
        for sort, bar in self._bars.items():
            sure = [label for label, score in self._ranked(issue, sort) if score >= bar]
            proposed += sure[: _MOST_AREAS if sort == "area" else 1]
        return proposed

    def _ranked(self, issue: Thread, sort: Sort) -> list[tuple[str, float]]:
        scores = self._model.scores(self._past.vector(issue))
        title = set(terms(issue.title))
        for label, its_terms in self._terms_of.items():
            if its_terms and its_terms <= title:
                scores[label] += _NAMED_IN_TITLE
        of_this_sort = [(label, score) for label, score in scores.items() if sort_of(label) == sort]
        return sorted(of_this_sort, key=lambda pair: -pair[1])

    def _bar_for(self, sort: Sort, held_back: list[Thread]) -> float:
        """Returns the lowest score from which the first label of this sort was right often enough."""
        trials = []
        for issue in held_back:
            ranked = self._ranked(issue, sort)
            if any(label in issue.labels for label, _ in ranked):
                first, score = ranked[0]
                trials.append((score, first in issue.labels))
        bar = math.inf
        right = 0
        for made, (score, is_right) in enumerate(sorted(trials, reverse=True), 1):
            right += is_right
            if is_right and right >= max(_FEWEST_RIGHT, _WANTED_PRECISION * made):
                bar = _LEAST_SCORE if made == len(trials) else score
        return max(bar, _LEAST_SCORE)
