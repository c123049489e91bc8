"""All of one repository's issues, open and closed, indexed in memory by their words."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from itertools import islice

from six6_bot.text.excerpt import shorten
from six6_bot.threads.similarity import SimilarityIndex
from six6_bot.threads.thread import ISSUES_KEPT_WHOLE, Thread

_MOST_SIMILAR = 60
_TRACE_WEIGHT = 2
"""How many times the words of a stack trace count."""
_OPENING_CHARACTERS = 600
_OPENING_CHARACTERS_WHEN_OLD = 200
_OLD = timedelta(days=2 * 365)


class PastIssues:
    def __init__(self, issues: list[Thread]) -> None:
        """`issues` come oldest first."""
        self.issues: dict[int, Thread] = {}
        self.labelled: set[int] = set()
        """The issues that have a label."""
        self._index = SimilarityIndex()
        self._duplicates: dict[int, set[int]] = defaultdict(set)
        self._unindexed: dict[int, int] = {}
        """The issues that are new or edited, each with how many characters of its opening post are to be indexed."""
        for issue in issues:
            self.note(issue)
            if issues[-1].opened.at - issue.opened.at > _OLD:
                self._unindexed[issue.number] = _OPENING_CHARACTERS_WHEN_OLD
        # Behind the newest, a closed issue is indexed by its title and stack trace alone. An open one keeps its text.
        self._unindexed |= {issue.number: 0 for issue in issues[:-ISSUES_KEPT_WHOLE] if issue.closed}

    def note(self, issue: Thread) -> None:
        """Adds an issue, or replaces the earlier record of it."""
        earlier = self.issues.get(issue.number)
        self.issues[issue.number] = issue
        if issue.labels:
            self.labelled.add(issue.number)
        else:
            self.labelled.discard(issue.number)
        if original := issue.original:
            self._duplicates[original].add(issue.number)
        if earlier is None or _indexed_text(earlier) != _indexed_text(issue):
            self._unindexed[issue.number] = _OPENING_CHARACTERS

    @property
    def index(self) -> SimilarityIndex:
        if self._unindexed:
            self._index.add([_document(self.issues[number], length) for number, length in self._unindexed.items()])
            self._unindexed = {}
        return self._index

    def vector(self, issue: Thread) -> dict[str, float]:
        return self.index.vector(str(issue.number))

    def similar(self, issue: Thread, accept: Callable[[Thread], bool]) -> list[tuple[Thread, float]]:
        """Returns the similar issues that `accept` allows, each with its cosine, best first."""
        similar = ((self.issues[int(key)], score) for key, score in self.index.similar(str(issue.number)))
        wanted = ((other, score) for other, score in similar if not other.is_gone and accept(other))
        return list(islice(wanted, _MOST_SIMILAR))

    def has_duplicates(self, issue: Thread, before: int) -> bool:
        """Says whether an issue with a number below `before` was called its duplicate."""
        claimants = self._duplicates.get(issue.number, ())
        return any(number < before and self.issues[number].original == issue.number for number in claimants)


def _trace_of(issue: Thread) -> str:
    return next((event.trace for event in issue.events if event.trace), "")


def _indexed_text(issue: Thread) -> tuple[str, str, str]:
    return issue.title, issue.opened.excerpt, _trace_of(issue)


def _document(issue: Thread, length: int) -> tuple[str, str, str]:
    # Boilerplate is slow to take out, and seldom makes up half of a report.
    words = shorten(issue.project.boilerplate.remove_from(issue.opened.excerpt[: 2 * length]), length) if length else ""
    return str(issue.number), issue.title, " ".join([words, *[_trace_of(issue)] * _TRACE_WEIGHT])
