"""Assesses one repository's issues by what its catalogue teaches."""

from collections.abc import Sequence
from datetime import datetime

from six6_bot.project.learning.archive import Archive
from six6_bot.project.learning.handlers import handled_by_one_person
from six6_bot.project.learning.labels import LabelProposer
from six6_bot.project.learning.originals import is_beyond_doubt, likely_originals
from six6_bot.project.learning.severe_reports import SevereReports
from six6_bot.protocol.catalogue import Assessment, CatalogueEntry, Precedent
from six6_bot.protocol.signals import item_subject

_MOST_EXAMPLES = 3000
_NEW_SHARE_BEFORE_RELEARNING = 0.1


class Assessor:
    """A live run makes one and learns once. A replay keeps it, and it learns again as labels come in."""

    def __init__(self, entries: list[CatalogueEntry], severe_labels: Sequence[str]) -> None:
        self.archive = Archive(entries)
        self._severe_labels = severe_labels
        self._labelled_when_learned = 0
        self._severe_reports = SevereReports(self.archive, [], severe_labels)
        self._proposer = LabelProposer(self.archive, [])

    def learn(self, unjudged: set[int]) -> None:
        """Learns from the newest issues, apart from those whose labels a maintainer has yet to look at.

        It stops at the last one that has a label. In a replay, those that follow may have labels that are not known.
        """
        judged = [entry for entry in self.archive.entries.values() if entry.number not in unjudged]
        labelled = [entry.number for entry in judged if entry.labels]
        unlearned = len(labelled) - self._labelled_when_learned
        if unlearned <= _NEW_SHARE_BEFORE_RELEARNING * min(self._labelled_when_learned, _MOST_EXAMPLES):
            return
        last = max(labelled)
        examples = sorted((entry for entry in judged if entry.number <= last), key=lambda entry: entry.number)
        examples = examples[-_MOST_EXAMPLES:]
        self._labelled_when_learned = len(labelled)
        self._severe_reports = SevereReports(self.archive, examples, self._severe_labels)
        self._proposer = LabelProposer(self.archive, [example for example in examples if example.labels])

    def assess(self, number: int, now: datetime) -> Assessment:
        entry = self.archive.entries[number]
        candidates = likely_originals(self.archive, entry)
        sure = [candidate.original for candidate in candidates if is_beyond_doubt(self.archive, entry, candidate)]
        return Assessment(
            subject=item_subject(entry.repo, number),
            at=now,
            originals=[candidate.original.number for candidate in candidates],
            looks_like=_as_precedent(sure[0]) if sure else None,
            labels=self._proposer.propose(entry),
            severe=self._severe_reports.judge(entry),
            false_alarms=self._severe_reports.false_alarms(entry),
        )

    def handled_by_one_person(self, number: int) -> list[CatalogueEntry]:
        entry = self.archive.entries.get(number)
        return handled_by_one_person(self.archive, entry) if entry else []


def _as_precedent(entry: CatalogueEntry) -> Precedent:
    return Precedent(number=entry.number, title=entry.title, at=entry.at, is_closed=bool(entry.closed))
