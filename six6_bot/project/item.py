"""Adds up the signals about one issue, pull request or question in Discussions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeVar, cast

from six6_bot.project.conventions import Conventions
from six6_bot.project.people import People
from six6_bot.protocol.catalogue import Assessment
from six6_bot.protocol.signals import FACTS_OF_THE_TEXT, GONE, OPENINGS, Signal

T = TypeVar("T")

_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(eq=False)
class TrackerItem:
    """An issue, a pull request or a question. Signals may reach it in any order, so its opening may be unknown."""

    subject: str
    people: People = field(default_factory=People)
    conventions: Conventions = field(default_factory=Conventions)
    opening: Signal | None = None
    """Its excerpt is that of the latest edit."""
    title: str = ""
    last_state: Signal | None = None
    """The latest close or reopening."""
    signals: list[Signal] = field(default_factory=list)
    references: list[Signal] = field(default_factory=list)
    """The signals, wherever they were written, that name it by its number."""
    duplicate_of: str = ""
    """The subject of the issue that its author or a maintainer last called it a duplicate of."""
    is_duplicate_by_own_word: bool = False
    """Whether it was its author who said so, and can take that back."""
    last_signal_at: datetime = _NEVER
    """The time of its latest signal."""
    assessment: Assessment | None = None
    """What the project's history says about it, if it is an issue."""
    _remembered: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def opened(self) -> Signal:
        """The opening, for a caller that knows that it has been read."""
        if self.opening is None:
            raise LookupError(f"{self.subject} has not been read yet")
        return self.opening

    @property
    def number(self) -> int:
        return int(self.subject.rpartition("#")[2])

    @property
    def own_text(self) -> str:
        """How its text begins, without the project's boilerplate."""
        return self.conventions.boilerplate.remove_from(self.opened.excerpt)

    @property
    def is_issue(self) -> bool:
        """Whether its opening has been read, and is that of an issue."""
        return self.opening is not None and self.opening.kind == "issue"

    @property
    def is_pull(self) -> bool:
        """Whether its opening has been read, and is that of a pull request."""
        return self.opening is not None and self.opening.kind == "pull"

    @property
    def closed(self) -> bool:
        """Whether it was closed, and not reopened since."""
        return self.last_state is not None and self.last_state.kind == "closed"

    @property
    def is_merged(self) -> bool:
        return any(signal.kind == "closed" and signal.state == "merged" for signal in self.signals)

    @property
    def is_gone(self) -> bool:
        """Whether it was deleted or transferred, which counts as closed."""
        return self.last_state is not None and self.last_state.state == GONE

    @property
    def is_open(self) -> bool:
        """Whether its opening has been read, and it is not closed."""
        return self.opening is not None and not self.closed

    @property
    def is_open_issue(self) -> bool:
        """Whether it is an issue that is not closed."""
        return self.is_issue and not self.closed

    @property
    def version(self) -> tuple[object, ...]:
        """Changes whenever anything that is worked out from this item may have."""
        return len(self.signals), len(self.references), self.people.version, id(self.assessment)

    def remembered(self, name: str, work_out: Callable[[], T], also_depends_on: object = None) -> T:
        """Returns what `work_out` gives, and calls it again only after a change. The rules ask in every tick."""
        version = (self.version, also_depends_on)
        known_version, value = self._remembered.get(name, (None, None))
        if known_version != version:
            value = work_out()
            self._remembered[name] = (version, value)
        return cast(T, value)

    @property
    def maintainer_actions(self) -> list[Signal]:
        """The signals in which a maintainer wrote, answered, triaged or referred to it."""
        return self.remembered("maintainer_actions", self._find_maintainer_actions)

    def _find_maintainer_actions(self) -> list[Signal]:
        own = [signal for signal in self.signals if self._is_maintainers_action(signal)]
        return own + [signal for signal in self.references if self.people.is_by_maintainer(signal)]

    def _is_maintainers_action(self, signal: Signal) -> bool:
        # A person's command comes with its comment, which counts. A machine account's command is no reaction.
        # Nor is a request for review, which GitHub makes for code owners, or an edit, whose maker is not known.
        if signal.kind in ("command", "review_requested", "edited"):
            return False
        return self.people.is_by_maintainer(signal) or bool(signal.facts.get("triaged"))

    @property
    def is_handled(self) -> bool:
        """Whether it is closed, or a maintainer wrote it, answered, triaged or referred to it."""
        return self.closed or bool(self.maintainer_actions)

    @property
    def comments(self) -> list[Signal]:
        """The comments that no bot wrote, in arrival order."""
        return [signal for signal in self.signals if signal.kind == "comment" and not self.people.is_by_bot(signal)]

    @property
    def labels(self) -> list[str]:
        """Its present labels: the last list that was read, with the changes since."""
        return self.labels_after([])

    def labels_after(self, earlier: list[str]) -> list[str]:
        """Returns its present labels, given those that it had before any of its signals."""
        listing = self.latest_with("labels")
        labels = str(listing.facts["labels"]).splitlines() if listing else list(earlier)
        changes = [signal for signal in self.signals if signal.kind in ("labeled", "unlabeled")]
        for change in sorted(changes, key=in_order_of_time):
            if listing is None or change.at > listing.at:
                labels = [label for label in labels if label.lower() != change.state.lower()]
                if change.kind == "labeled":
                    labels.append(change.state)
        return labels

    @property
    def assignees(self) -> list[str]:
        return str(self.fact("assignees") or "").split()

    @property
    def is_draft(self) -> bool:
        return bool(self.fact("draft"))

    @property
    def fixes(self) -> list[int]:
        """The numbers of the issues that a pull request will close when it is merged."""
        return self.remembered("fixes", lambda: [int(number) for number in str(self.fact("fixes") or "").split()])

    def latest_with(self, fact: str) -> Signal | None:
        """Returns the latest of its signals that states this fact."""
        return max((signal for signal in self.signals if fact in signal.facts), key=in_order_of_time, default=None)

    @property
    def blame(self) -> Signal | None:
        """The latest post that names the change at fault."""
        posts = [self.opened, *self.comments]
        return next((post for post in reversed(posts) if "blame" in post.facts), None)

    def fact(self, name: str) -> str | int | None:
        """Returns what its signals last stated about this, or None if none did."""
        signal = self.latest_with(name)
        return signal.facts[name] if signal else None

    def last_change_of(self, label: str) -> Signal | None:
        """Returns the signal that last added or removed a label, which is given in lower case."""
        label_changes = [signal for signal in self.signals if signal.kind in ("labeled", "unlabeled")]
        of_this_label = [signal for signal in label_changes if signal.state.lower() == label]
        return max(of_this_label, key=in_order_of_time, default=None)

    def take(self, signal: Signal) -> None:
        """Updates the item with one of its signals."""
        self.signals.append(signal)
        self.last_signal_at = max(self.last_signal_at, signal.at)
        if signal.kind in OPENINGS:
            self.opening = signal
        if signal.kind in (*OPENINGS, "edited"):
            self.title = signal.title
        if self.opening and signal.facts.get("new_text"):
            facts = {name: value for name, value in self.opening.facts.items() if name not in FACTS_OF_THE_TEXT}
            facts |= {name: value for name, value in signal.facts.items() if name in FACTS_OF_THE_TEXT}
            self.opening = self.opening.model_copy(update={"excerpt": signal.excerpt, "facts": facts})
        if signal.kind in ("closed", "reopened") and (self.last_state is None or signal.at >= self.last_state.at):
            self.last_state = signal


def in_order_of_time(signal: Signal) -> tuple[datetime, int]:
    """A sort key. Signals of the same second stay in the order in which they were read."""
    return signal.at, signal.seq
