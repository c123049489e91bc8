"""Defines the signal, which is evidence from outside, and the cursors that say how far each source has been read."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned

LOCAL = "local"
"""The name that the local tracker goes by, in place of `owner/name`."""

NOTE = "note"
"""The kind of signal for what a person has written in a daily log."""

OPENINGS = ("issue", "pull", "discussion")
"""The kinds of signal with which an issue, a pull request or a question begins."""

ACCESS = "access"
"""The source of the cursor that a repository has while GitHub refuses to show it. `since` is the first refusal."""
LOST = "lost"
"""The key in that cursor's `seen` which says that the refusals have lasted."""
GONE = "gone"
"""The state of the `closed` signal for an issue that was deleted or transferred."""

Trust = Literal["writer", "member", "outsider", "agent", "bot"]
"""A writer's access was confirmed by the permission endpoint. A member only looks like a maintainer.
An agent is heard, and is neither obeyed nor counted as a person."""

THOUGHT = "thought"
"""The fact that a command has if it was given under one of the bot's commits: the id of that commit's thought."""

MASKED = "masked"
"""The fact that a command has if a secret was taken out of its words."""

UNREAD = "comments_unread"
"""The fact that says whether some of what was written on a thread has not been read."""

FACTS_OF_THE_TEXT = ("fatal", "trace", "affirms", "blame", "suspects", "lacks", "whole_text")
"""The facts of an issue that come from its text, and that an edit of the text replaces.

They are the line with which a program died, its error lines and stack frames, the questions of its form that were
answered with a yes, the sentence that names the change at fault, that change, the parts that the report lacks, and
a digest of a text that is longer than its excerpt.
"""

CATALOGUE = "catalogue"
"""The source of the cursor with which a repository's old issues are read."""

Checks = Literal["passing", "failing", "pending", ""]
"""How the checks of a pull request stand. Empty where there are none, or they cannot be read."""


def commit_subject(repo: str, sha: str) -> str:
    """Returns the subject of a comment on a commit."""
    return f"{repo}:commit:{sha}"


def item_subject(repo: str, number: int) -> str:
    """Returns the subject of an issue or pull request, such as "owner/name#12"."""
    return f"{repo}#{number}"


class Signal(Versioned):
    """One thing that happened outside."""

    id: str
    seq: int = Field(default=0, description="Arrival order.")
    kind: str = Field(description="Such as issue, comment, run or commit. The list is open: a sense may add its own.")
    at: Time
    repo: str
    subject: str = Field(description="What it is about: a thread, a workflow, a milestone and so on.")
    number: int = Field(default=0, description="The issue, pull request, run, milestone or alert.")
    actor: str = ""
    trust: Trust = "outsider"
    url: str = ""
    title: str = ""
    excerpt: str = ""
    state: str = Field(default="", description="A close reason, conclusion, label, command verb, or open or closed.")
    due: Time | None = None
    refs: list[int] = Field(default=[], description="Threads of the same repository that the text refers to.")
    facts: dict[str, str | int | bool] = {}
    background: bool = Field(default=False, description="It happened before the bot started to watch.")

    @property
    def is_about_item(self) -> bool:
        """Whether the subject is an issue or pull request. A command from the command line has the number 0."""
        return self.number > 0 and self.subject == item_subject(self.repo, self.number)

    @property
    def by_maintainer(self) -> bool:
        """Whether its actor is a maintainer, or looks like one."""
        return self.trust in ("writer", "member")

    @property
    def is_addressed_to_bot(self) -> bool:
        """Whether it is a comment that mentions `/six6`, whoever wrote it."""
        return self.kind == "comment" and "/six6" in self.excerpt.lower()


class KnownPull(Record):
    """How an open pull request stood when it was last looked at."""

    url: str = ""
    head: str = Field(default="", description="The hash of its last commit.")
    base: str = Field(default="", description="The branch that it is to be merged into.")
    draft: bool = False
    conflicts: bool | None = Field(default=None, description="Null until GitHub has worked it out.")
    checks: dict[str, Checks] = Field(default={}, description="The result of its `checks` and of its `statuses`.")
    failures: dict[str, str] = Field(default={}, description="For each of those, a digest of the names that fail.")
    linked_issues: list[int] = Field(default=[], description="The issues that GitHub says it will close.")
    fixes: list[int] = Field(default=[], description="Those, and the ones that its text says it closes.")
    read_at: Time | None = Field(default=None, description="Its last change when its timeline was read.")
    read_head: str = Field(default="", description="Its last commit at that time.")


class Cursor(Record):
    """How far one source has been read."""

    since: Time | None = None
    seen: dict[str, str] = Field(default={}, description="What was last seen of each thing that may be listed again.")
    backfilling: bool = Field(default=True, description="The first reading has not reached the present yet.")
    newest: int = Field(default=0, description="In a newest-first listing, all up to this id is read.")
    resume: str = Field(default="", description="The page at which a newest-first listing was broken off.")
    resume_newest: int = Field(default=0, description="What `newest` becomes once that gap is closed.")
    unread_before: Time | None = Field(default=None, description="Where the first reading stopped going back.")
    pulls: dict[int, KnownPull] = Field(
        default={}, description="The open pull requests, by number.", exclude_if=lambda pulls: not pulls
    )


class Cursors(Versioned):
    head: int = Field(default=0, description="The last `seq` given out.")
    home: str = Field(default="", description="The repository that holds this state.")
    home_id: int = Field(default=0, description="Tells a renamed repository from a copy of it.")
    started: dict[str, Time] = Field(default={}, description="When each repository was first read.")
    sources: dict[str, Cursor] = {}
    working_from: str = Field(default="", description="The oldest shard that a run reads.")
    horizon: Time | None = Field(default=None, description="What was said before this may be in an earlier shard.")
    holds_private: bool = Field(default=False, description="Some evidence must never be public.")


class Positions(Versioned):
    """The last `seq` that each reader has dealt with."""

    readers: dict[str, int] = {}
