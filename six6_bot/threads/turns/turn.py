"""Defines a turn: who must act next on a thread, since when, and why."""

from datetime import datetime
from enum import Enum
from typing import Literal, NamedTuple

from six6_bot.threads.event import GHOST, Event

Whose = Literal["maintainers", "author", "nobody"]


class Reason(Enum):
    """Why it is somebody's turn. Each has whose turn that makes it, and the words that `six6 why` gives."""

    NO_RESPONSE = ("maintainers", "no maintainer has responded")
    NO_REVIEW = ("maintainers", "a maintainer has seen it, and none has reviewed it")
    AUTHOR_REPLIED = ("maintainers", "somebody has replied, or the author has pushed, since a maintainer last wrote")
    APPROVED = ("maintainers", "it is approved, and not merged")
    ASKED_BY_NAME = ("maintainers", "a maintainer was asked by name, and has not answered")
    ASKED = ("maintainers", "somebody has asked something since a maintainer last wrote")
    STILL_HAPPENS = ("maintainers", "it is closed, and no maintainer has reacted to what was written since")
    SEVERE_IN_HAND = ("maintainers", "it is a severe report that a maintainer has taken or confirmed")
    SUPERSEDED = ("maintainers", "the merge of another pull request has closed the issue that it is for")

    QUESTION_OPEN = ("author", "a question to the author is unanswered")
    CHANGES_REQUESTED = ("author", "a request for changes is unanswered")
    REVIEWED = ("author", "the author has not answered the last review")
    PROMISED = ("author", "the author's last word was that they would do something")
    DRAFT = ("author", "it is a draft")
    CONFLICTS = ("author", "it has conflicts")
    CHECKS_FAIL = ("author", "its checks fail")
    LABEL_WAITS = ("author", "its label says that it waits for the author")
    MAINTAINERS_OWN = ("author", "it is a maintainer's own, and nobody was asked anything")

    BLOCKED = ("nobody", "it waits for something else")
    ASKS_NOTHING = ("nobody", "the author's last word asks nothing")
    ANSWERED = ("nobody", "it has had a response, and nobody has asked anything since")
    HAS_FIX = ("nobody", "an open pull request fixes it, so the turn is that one's")
    DUPLICATE = ("nobody", "it was called a duplicate")
    BY_A_BOT = ("nobody", "a bot opened it")
    CLOSED = ("nobody", "it is closed")
    UNREAD = ("nobody", "its earlier comments have not been read, so nothing can be said")

    def __init__(self, whose: Whose, words: str) -> None:
        self.whose = whose
        self.words = words


class Turn(NamedTuple):
    why: Reason
    cause: Event
    """What began it."""
    waits_on: tuple[str, ...] = ()
    """The maintainers who were asked by name, or whose review or question the author has answered."""

    @property
    def awaited(self) -> list[str]:
        """Those of `waits_on` who can still act, which a deleted account cannot."""
        return [login for login in self.waits_on if login != GHOST]

    @property
    def whose(self) -> Whose:
        return self.why.whose

    @property
    def reason(self) -> str:
        """A short name, such as "author-replied"."""
        return self.why.name.lower().replace("_", "-")

    @property
    def since(self) -> datetime:
        return self.cause.at
