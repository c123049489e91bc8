"""Defines the event: one dated thing that somebody wrote or did on a thread."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from six6_bot.protocol.base import Time
from six6_bot.protocol.signals import Signal, Trust
from six6_bot.protocol.sync import ThreadKind
from six6_bot.text.commands import begins_with_prefix
from six6_bot.threads.posts.speech import Act

if TYPE_CHECKING:
    from six6_bot.threads.thread import Thread

PostKind = Literal["comment", "review", "review_comment"]
StepKind = Literal[
    "closed", "reopened", "labeled", "unlabeled", "assigned", "unassigned", "triaged", "locked",
    "pushed", "draft", "ready", "review_requested", "review_unrequested", "status",
]  # fmt: skip
"""`triaged` sets a milestone, a type or a field. `status` is a change in a pull request's checks or conflicts."""

POSTS = ("comment", "review", "review_comment")
"""The kinds of event in which somebody writes something, after the opening. All the others are steps."""
GHOST = "ghost"
"""The login that every deleted account has. It says nothing about who that was."""


class _Placed:
    """Holds what is not stored with an event."""

    __slots__ = ("thread",)
    thread: "Thread"

    def place_on(self, thread: "Thread") -> None:
        self.thread = thread


@dataclass(slots=True, kw_only=True)
class Event(_Placed):
    """A thread's opening, a post or a step. Its text is masked, cut and read once, when it comes in."""

    kind: ThreadKind | PostKind | StepKind
    key: str = ""
    """What its id adds to the thread's subject, such as ":comment:34". Findings and facts cite that id."""
    at: Time
    actor: str = ""
    trust: Trust = "outsider"
    state: str = ""
    """A review's verdict, a close's reason, or the label, the assignee or the reviewer that a step is about."""
    seq: int = 0
    """Its place in the journal, or 0 if it was too old to be news."""
    background: bool = False
    """It happened before the bot began to watch."""

    anchor: str = ""
    """What follows the `#` in a post's address."""
    association: str = "NONE"
    """What GitHub calls the writer, such as FIRST_TIME_CONTRIBUTOR."""
    fingerprint: str = ""
    """A digest of the whole text, which shows an edit."""
    edited_at: Time | None = None
    excerpt: str = ""
    has_more: bool = False
    """The post also has code or a quotation, which its excerpt leaves out."""
    refs: tuple[int, ...] = ()
    """The threads of the same repository that the text names."""
    acts: tuple[Act, ...] = ()
    addresses: tuple[str, ...] = ()
    """The logins, in lower case, of the people whom it asks something by name."""
    original: int = 0
    """The issue that it calls this one a duplicate of."""
    fatal: str = ""
    """The line with which a program died."""
    trace: str = ""
    """The first error lines, and the names in the first stack frames."""
    blame: str = ""
    """The sentence that names the change at fault."""
    suspects: tuple[str, ...] = ()
    """The changes that `blame` names: a commit's hash, or "#" and a number."""
    affirms: str = ""
    """The questions of an issue form that were answered with a yes."""
    lacks: tuple[str, ...] = ()
    """The parts that a report should have and does not."""
    may_be_answer: bool = False
    """It stands under one of the bot's Issues, and reads as an answer that cannot be understood."""

    @property
    def id(self) -> str:
        return self.thread.subject + self.key

    @property
    def repo(self) -> str:
        return self.thread.repo

    @property
    def subject(self) -> str:
        return self.thread.subject

    @property
    def number(self) -> int:
        return self.thread.number

    @property
    def url(self) -> str:
        return f"{self.thread.url}#{self.anchor}" if self.anchor else self.thread.url

    @property
    def title(self) -> str:
        """The thread's title, if this is its opening."""
        return "" if self.key else self.thread.title

    @property
    def has_text(self) -> bool:
        """Whether it is an opening or a post, which its writer can edit or delete."""
        return not self.key or self.kind in POSTS

    @property
    def texts(self) -> list[str]:
        """All that is kept of what its writer said."""
        return [text for text in (self.excerpt, self.fatal, self.trace, self.blame, self.affirms) if text]

    @property
    def by_maintainer(self) -> bool:
        """Whether its actor was a maintainer by what GitHub said at the time. `People` knows more."""
        return self.trust in ("writer", "member")

    @property
    def is_addressed_to_bot(self) -> bool:
        """Whether it is a comment that mentions `/six6`, or is part of a conversation, whoever wrote it."""
        names_the_bot = "/six6" in self.excerpt.lower() or begins_with_prefix(self.excerpt)
        return (self.kind == "comment" and names_the_bot) or self.thread.is_conversation

    def does(self, *acts: Act) -> bool:
        """Says whether the post does any of these."""
        return any(act in self.acts for act in acts)


News = Signal | Event
"""Something that has happened: an event on a thread, or any other signal."""


def in_order_of_time(news: News) -> tuple[datetime, int]:
    """A sort key. What happened in the same second stays in the order in which it was read."""
    return news.at, news.seq
