"""What every verb has to say about itself, and what most of them have in common."""

from abc import ABC, abstractmethod
from datetime import datetime

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import LOCAL
from six6_bot.threads.changes import Change, ThreadChange


class Verb(ABC):
    """One kind of change to GitHub. An `Action` names its verb, and holds the details."""

    name: str
    """Stored in the outbox, and part of each write's marker, so it must never change."""
    past_tense: str
    """Starts the line in the log, as "Closed" does in "Closed #12"."""
    carries_marker = False
    """Whether it posts a text, which then ends in the write's hidden marker."""
    has_result = False
    """Whether the reply to the maintainer links to what it has made."""
    causes_event = ""
    """The kind of event that it leaves on a thread, which the bot must not take for a person's."""
    causes_change: Change | None = None
    """The same as a change, so that an option's first action does not overtake its second."""
    most_refusals: int | None = 10
    """How often it is tried again while the token lacks the permission.

    With 0 its question stays open if it fails, so that the maintainer can choose again. With None it waits for ever,
    also while GitHub says that the repository does not exist, as it does to a token that has lost its access.
    """
    can_be_read_back = True
    """Whether GitHub shows that it was done. If not, it is sent once at most, and any doubt is reported."""
    overtaken_by: tuple[Change, ...] = (Change.CLOSED,)
    """The changes to its thread after which an approval of it no longer holds."""
    takes_assignees = False
    """Whether it can assign the maintainer who approved it."""
    model_may_recommend = True
    """A bare "yes" takes the recommended option, so a model must not recommend what shuts somebody out."""

    @abstractmethod
    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        """Makes the change, in exactly one attempt. Raises `ForgeError` if it may not have happened."""

    @abstractmethod
    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        """Returns a receipt if GitHub already shows the change. Nothing from before `since` needs a look."""

    def may_have_been_undone(self, tracker: Tracker, action: Action, since: datetime) -> bool:
        """Says whether an attempt with an unknown outcome may have worked, although GitHub does not show it now."""
        return False

    def thread_of(self, action: Action) -> int:
        """Returns the number of the issue or pull request that the action is about, or 0 if it names none."""
        return action.number

    def is_overtaken(self, action: Action, change: ThreadChange) -> bool:
        """Says whether a maintainer who approved the action might not have, had they known of this change."""
        return change.kind in self.overtaken_by

    def causes(self, action: Action, change: ThreadChange) -> bool:
        """Says whether the change is the very one that the action makes."""
        names = action.labels + action.assignees
        return change.kind is self.causes_change and (not names or change.names_one_of(names))

    def as_approved(self, action: Action, decision: Decision, settings: Settings) -> Action:
        """Returns an offered action as it is to be done, now that it was chosen. Raises `Invalid` if it cannot be."""
        return action.model_copy()

    def describe(self, action: Action) -> str:
        """Names the action for the log, as in "close on #12"."""
        return f"{self.name} on {self.target(action)}"

    def describe_done(self, action: Action, receipt: Receipt) -> str:
        return f"{self.past_tense} {self.target(action)}"

    def target(self, action: Action) -> str:
        """Names what the action changes."""
        repo = "" if action.repo == LOCAL else action.repo
        return f"{repo}#{action.number}"


class IssueChange(Verb):
    """A verb that changes an issue and posts no text. It has no marker, so the issue's state tells if it was done."""

    @abstractmethod
    def apply(self, tracker: Tracker, action: Action) -> None:
        """Asks the tracker for the change."""

    @abstractmethod
    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        """Says whether the issue already is as the action would leave it."""

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        self.apply(tracker, action)
        return Receipt(at=now, number=action.number)

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        issue = tracker.issue(write.action.repo, write.action.number)
        if not self.is_in_effect(issue, write.action):
            return None
        return Receipt(at=now, number=issue.number, url=issue.html_url)


class UnknownVerb(Verb):
    """Stands in for a verb that a later version has stored. It fails whenever it is to be done."""

    past_tense = "Did something to"
    model_may_recommend = False

    def __init__(self, name: str) -> None:
        self.name = name

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        raise self._error()

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        raise self._error()

    def thread_of(self, action: Action) -> int:
        return 0  # Its number may be that of anything.

    def _error(self) -> Invalid:
        return Invalid(f"This version of six6-bot has no action `{self.name}`", "Upgrade it, or do this by hand.")
