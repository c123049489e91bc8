"""Learns which reports a project calls severe, from those that it has labelled so."""

import math
from collections import Counter
from collections.abc import Sequence

from six6_bot.text.terms import terms, words
from six6_bot.threads.assessment import LearnedSeverity
from six6_bot.threads.label_names import severe_kind
from six6_bot.threads.learning.linear import LinearModel
from six6_bot.threads.learning.past_issues import PastIssues
from six6_bot.threads.posts.cues import REGRESSION
from six6_bot.threads.thread import Thread

_SEVERE = "severe"
_FEWEST_EXAMPLES = 5
"""It takes this many severe reports, and as many others, to learn anything."""
_FEWEST_TO_OVERRULE = 20
"""Only a project with this many labelled reports of a kind has shown what it does not count as one."""
_FIRST_STEP = 1.0
_TITLE_WEIGHT = 0.7
_CUE_WEIGHT = 0.5
_SEVERE_FROM = -1.25
"""A chance of about 1 in 4. Projects leave many severe reports unlabelled, so the model's chances are too low."""
_FALSE_ALARM_BELOW = -2.0
_MOST_NAMED = 2


class SevereReports:
    def __init__(self, past: PastIssues, examples: list[Thread], severe_labels: Sequence[str]) -> None:
        self._past = past
        self._severe_labels = severe_labels
        labels_of_each = [self._labels_of(example) for example in examples]
        self._label_counts = Counter(label for labels in labels_of_each for label in labels)
        self._label_terms = {term for label in self._label_counts for term in words(label) if severe_kind(term, [])}
        classes = [{_SEVERE} if labels else set() for labels in labels_of_each]
        severe = sum(map(len, classes))
        self._model = None
        if min(severe, len(examples) - severe) >= _FEWEST_EXAMPLES:
            self._model = LinearModel(list(map(self._features, examples)), classes, [_SEVERE], _FIRST_STEP)

    def judge(self, issue: Thread) -> LearnedSeverity | None:
        """Returns the label and the precedents by which a report is severe, if it is."""
        if self._model is None or self._model.scores(self._features(issue))[_SEVERE] < _SEVERE_FROM:
            return None
        similar = [other for other, _ in self._past.similar(issue, lambda other: bool(self._labels_of(other)))]
        label = self._labels_of(similar[0])[0] if similar else self._label_counts.most_common(1)[0][0]
        like = [other.number for other in similar if label in other.labels]
        return LearnedSeverity(label=label, like=tuple(like[:_MOST_NAMED]))

    def false_alarms(self, issue: Thread) -> list[str]:
        """Returns the kind of severity that a report claims, if the project does not count such reports as that."""
        if self._model is None or not issue.cue:
            return []
        kinds = Counter(severe_kind(label, self._severe_labels) for label in self._label_counts.elements())
        claimed = [kind for kind, count in kinds.items() if issue.cue.startswith(kind) and count >= _FEWEST_TO_OVERRULE]
        is_regression_in_passing = issue.cue.startswith(REGRESSION) and not issue.cue.endswith("title")
        if is_regression_in_passing and kinds.total() >= _FEWEST_TO_OVERRULE:
            claimed = [REGRESSION]
        return claimed if self._model.scores(self._features(issue))[_SEVERE] < _FALSE_ALARM_BELOW else []

    def _labels_of(self, issue: Thread) -> list[str]:
        return [label for label in issue.labels if severe_kind(label, self._severe_labels)]

    def _features(self, issue: Thread) -> dict[str, float]:
        """Adds to a report's terms its title on its own, its cue, and whether its title names a severe label."""
        rarities = self._past.index.rarities(terms(issue.title))
        length = math.hypot(*rarities.values())
        features = {f"title has {term}": _TITLE_WEIGHT * rarity / length for term, rarity in rarities.items()}
        if issue.cue:
            features |= {issue.cue: _CUE_WEIGHT, "has a cue": _CUE_WEIGHT}
        if self._label_terms.intersection(words(issue.title)):
            features["names a label"] = 1.0
        return self._past.vector(issue) | features
