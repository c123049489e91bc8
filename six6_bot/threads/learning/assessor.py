"""Assesses one repository's issues by what all the earlier ones teach."""

from collections.abc import Sequence

from six6_bot.threads.assessment import Assessment
from six6_bot.threads.learning.handlers import handled_by_one_person
from six6_bot.threads.learning.labels import LabelProposer
from six6_bot.threads.learning.originals import is_beyond_doubt, likely_originals
from six6_bot.threads.learning.past_issues import PastIssues
from six6_bot.threads.learning.severe_reports import SevereReports
from six6_bot.threads.thread import Thread

_MOST_EXAMPLES = 3000
_NEW_SHARE_BEFORE_RELEARNING = 0.1


class Assessor:
    """A live run makes one and learns once. A replay keeps it, and it learns again as labels come in."""

    def __init__(self, issues: list[Thread], severe_labels: Sequence[str]) -> None:
        self.past = PastIssues(issues)
        self._severe_labels = severe_labels
        self._labelled_when_learned = 0
        self._severe_reports = SevereReports(self.past, [], severe_labels)
        self._proposer = LabelProposer(self.past, [])

    def learn(self, unjudged: set[int]) -> None:
        """Learns from the newest issues, apart from those whose labels a maintainer has yet to look at.

        It stops at the last one that has a label. In a replay, those that follow may have labels that are not known.
        """
        issues = self.past.issues
        labelled = self.past.labelled - unjudged
        unlearned = len(labelled) - self._labelled_when_learned
        if unlearned <= _NEW_SHARE_BEFORE_RELEARNING * min(self._labelled_when_learned, _MOST_EXAMPLES):
            return
        last = max(labelled)
        judged = sorted(number for number in issues.keys() - unjudged if number <= last)
        examples = [issues[number] for number in judged[-_MOST_EXAMPLES:]]
        self._labelled_when_learned = len(labelled)
        self._severe_reports = SevereReports(self.past, examples, self._severe_labels)
        self._proposer = LabelProposer(self.past, [example for example in examples if example.labels])

    def assess(self, issue: Thread) -> Assessment:
        candidates = likely_originals(self.past, issue)
        sure = [candidate.original for candidate in candidates if is_beyond_doubt(self.past, issue, candidate)]
        return Assessment(
            originals=tuple(candidate.original.number for candidate in candidates),
            looks_like=sure[0].number if sure else 0,
            labels=tuple(self._proposer.propose(issue)),
            severe=self._severe_reports.judge(issue),
            false_alarms=tuple(self._severe_reports.false_alarms(issue)),
        )

    def handled_by_one_person(self, issue: Thread) -> list[Thread]:
        return handled_by_one_person(self.past, issue) if issue.is_issue else []
