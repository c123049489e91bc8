"""The present state of things, folded from the signals."""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from six6_bot.project.similarity import SimilarityIndex
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL, Signal, item_subject
from six6_bot.store.signal_log import SignalLog

_NEVER = datetime.min.replace(tzinfo=UTC)
_LIKELIEST, _MOST_ALIKE = 5, 10
_TITLE_SHARE, _AGEING, _STILL_OPEN = 0.3, 0.15, 1.5


@dataclass(eq=False)
class TrackerItem:
    """An issue or pull request. Signals may reach it in any order."""

    subject: str
    opening: Signal | None = None
    title: str = ""
    last_state: Signal | None = None
    signals: list[Signal] = field(default_factory=list)
    maintainer_actions: list[Signal] = field(default_factory=list)
    duplicate_of: str = ""
    last_heard: datetime = _NEVER

    @property
    def opened(self) -> Signal:
        if self.opening is None:
            raise LookupError(f"{self.subject} has not been read yet")
        return self.opening

    @property
    def is_issue(self) -> bool:
        return self.opening is not None and self.opening.kind == "issue"

    @property
    def closed(self) -> bool:
        return self.last_state is not None and self.last_state.kind == "closed"

    @property
    def is_handled(self) -> bool:
        """A maintainer wrote it, answered, triaged or referred to it, or it is closed."""
        return self.closed or bool(self.maintainer_actions)

    @property
    def comments(self) -> list[Signal]:
        return [signal for signal in self.signals if signal.kind == "comment" and signal.trust != "bot"]

    def last_change_of(self, label: str) -> Signal | None:
        changes = [s for s in self.signals if s.kind in ("labeled", "unlabeled") and s.state.lower() == label]
        return max(changes, key=lambda signal: (signal.at, signal.seq), default=None)

    def take(self, signal: Signal) -> None:
        self.signals.append(signal)
        self.last_heard = max(self.last_heard, signal.at)
        if signal.kind in ("issue", "pull"):
            self.opening = signal
        if signal.kind in ("issue", "pull", "edited"):
            self.title = signal.title
        if signal.kind in ("closed", "reopened") and (self.last_state is None or signal.at >= self.last_state.at):
            self.last_state = signal
        if signal.by_maintainer or signal.facts.get("triaged"):
            self.maintainer_actions.append(signal)


@dataclass(frozen=True)
class Match:
    item: TrackerItem
    score: float


def _opened_at(item: TrackerItem) -> datetime:
    return item.opened.at


def _title_of(signal: Signal) -> str:
    return signal.title


class World:
    """Catches up with the log whenever it is asked something."""

    def __init__(self, log: SignalLog, project: str, label_of: Callable[[Signal], str] = _title_of) -> None:
        self.log = log
        self.project = project
        self._label_of = label_of
        self._index: SimilarityIndex | None = None
        self._related: dict[str, list[Match]] = {}
        self._begin()

    def start_over(self) -> None:
        """After the log has let old signals go. What was worked out about the issues that stay is kept."""
        self._begin()
        staying = {item.subject: item for item in self.issues()}
        if self._index:
            self._index.keep_only(set(staying))
        self._related = {
            subject: [Match(staying[old.item.subject], old.score) for old in found if old.item.subject in staying]
            for subject, found in self._related.items()
            if subject in staying
        }

    def _begin(self) -> None:
        self._position = 0
        self._items: dict[str, TrackerItem] = {}
        self._issues: list[TrackerItem] = []
        self._by_age: list[TrackerItem] = []
        self._open: list[TrackerItem] = []
        self._duplicates: dict[str, list[TrackerItem]] = defaultdict(list)
        self._others: dict[str, dict[str, list[Signal]]] = defaultdict(lambda: defaultdict(list))
        self._indexed = 0

    def _catch_up(self) -> None:
        if self._position == self.log.head:
            return
        for signal in self.log.after(self._position):
            if signal.is_about_item:
                self._take(signal)
            else:
                self._others[signal.kind][signal.subject].append(signal)
        self._position = self.log.head

    def _take(self, signal: Signal) -> None:
        item = self._items.setdefault(signal.subject, TrackerItem(signal.subject))
        is_new = signal.kind == "issue" and item.opening is None
        was_open = item.is_issue and not item.closed
        item.take(signal)
        if was_open != (item.is_issue and not item.closed):
            self._open.remove(item) if was_open else insort(self._open, item, key=_opened_at)
        if is_new:
            self._issues.append(item)
            insort(self._by_age, item, key=_opened_at)
        by_author = item.opening is not None and signal.actor == item.opening.actor
        if "duplicate_of" in signal.facts and (signal.by_maintainer or by_author):
            item.duplicate_of = item_subject(signal.repo, int(signal.facts["duplicate_of"]))
            self._duplicates[item.duplicate_of].append(item)
        if signal.by_maintainer:
            for subject in (item_subject(signal.repo, number) for number in signal.refs):
                self._items.setdefault(subject, TrackerItem(subject)).maintainer_actions.append(signal)

    def item(self, subject: str) -> TrackerItem | None:
        self._catch_up()
        return self._items.get(subject)

    def issues(self, since: datetime | None = None) -> list[TrackerItem]:
        """The issues whose opening has been read, oldest first."""
        self._catch_up()
        return self._by_age[bisect_left(self._by_age, since, key=_opened_at) if since else 0 :]

    def open_issues(self) -> list[TrackerItem]:
        """Oldest first."""
        self._catch_up()
        return self._open

    def original_of(self, item: TrackerItem) -> TrackerItem | None:
        """The issue that this one was called a duplicate of."""
        original = self._items.get(item.duplicate_of)
        return original if original and original is not item and original.is_issue else None

    def duplicates_of(self, original: TrackerItem) -> list[TrackerItem]:
        called = dict.fromkeys(self._duplicates.get(original.subject, []))
        return [item for item in called if item.is_issue and self.original_of(item) is original]

    def histories(self, kind: str) -> list[list[Signal]]:
        """For each workflow, milestone, alert and so on, its signals in arrival order."""
        self._catch_up()
        return list(self._others[kind].values())

    def latest(self, kind: str) -> list[Signal]:
        return [history[-1] for history in self.histories(kind)]

    @property
    def index(self) -> SimilarityIndex:
        self._catch_up()
        self._index = self._index or SimilarityIndex()
        if self._indexed < len(self._issues):
            new = [item for item in self._issues[self._indexed :] if item.subject not in self._index]
            self._index.add([(item.subject, item.title, item.opened.excerpt) for item in new])
            self._indexed = len(self._issues)
        return self._index

    def related(self, item: TrackerItem) -> list[Match]:
        """Earlier issues of the same repository that are like it, the likeliest original first."""
        if item.subject not in self._related and item.subject in self.index:
            opened = item.opened

            def earlier(subject: str) -> bool:
                other = self._items[subject].opened
                return other.repo == opened.repo and (other.at, other.number) < (opened.at, opened.number)

            found = [Match(self._items[subject], score) for subject, score in self.index.similar(item.subject, earlier)]
            ranked = sorted(found, key=lambda match: -self._chance(item, match))
            self._related[item.subject] = list(dict.fromkeys(ranked[:_LIKELIEST] + found[:_MOST_ALIKE]))
        return self._related.get(item.subject, [])

    def _chance(self, item: TrackerItem, match: Match) -> float:
        """People mostly report again what is recent, and what has not been mended."""
        opened, other = item.opened.at, match.item
        text = match.score + _TITLE_SHARE * self.index.title_similarity(item.subject, other.subject)
        was_closed = other.closed and other.last_state is not None and other.last_state.at < opened
        age = (opened - other.opened.at) / timedelta(weeks=1)
        return text * math.pow(1 + age, -_AGEING) * (1 if was_closed else _STILL_OPEN)

    def label(self, signal: Signal) -> str:
        """How a person refers to what the signal is about."""
        if signal.is_about_item:
            return f"{'' if signal.repo in (self.project, LOCAL) else signal.repo}#{signal.number}"
        return self._label_of(signal)

    def cite(self, signal: Signal, note: str = "") -> Evidence:
        return Evidence.of(signal, self.label(signal), note or signal.title)

    def cite_item(self, item: TrackerItem) -> Evidence:
        return self.cite(item.opened, item.title + " (closed)" * item.closed)
