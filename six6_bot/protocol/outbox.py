"""Writes that the bot intends, and their receipts."""

import re
from typing import Literal, Self

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS, Comment, Issue, Post

NEEDS_DECISION = "needs-decision"
"""The label of an open question."""

EXPIRY = "<!-- expiry -->"
"""Stands for a question's last day, which is known only when the question gets its turn."""
RESULT = "<!-- result -->"
"""Stands, in the post that follows a write, for a link to what that write has made."""


def marker(write_id: str) -> str:
    """Returns the hidden line that ends each post, and by which the bot finds the post again."""
    return f"<!-- six6:{write_id} -->"


def marker_in(body: str) -> str | None:
    """Returns the write's id from a post's marker. A marker must have a line of its own, so a quoted one is none."""
    match = re.search(r"(?m)^<!-- six6:([0-9a-f]{16}) -->\s*$", body)
    return match[1] if match else None


def is_by_some_six6(post: Post) -> bool:
    """Judges a post where this bot has no record of its own. Another six6's posts are not worth reading."""
    is_by_member = post.author_association in MEMBER_ASSOCIATIONS
    return marker_in(post.body) is not None and (post.user.is_bot or is_by_member)


class FileEdit(Record):
    """Puts `new` in the place of `old`, which must stand once in the file. With no `old` it adds to the file's end."""

    path: str
    old: str = ""
    new: str = ""


class Action(Record):
    """One change to GitHub."""

    verb: str = Field(description="The name of a verb in `six6_bot.actions`. A write with an unknown one fails.")
    repo: str
    number: int = Field(default=0, description="The issue, or the workflow run.")
    commit: str = Field(default="", description="The commit to comment on, or the base of a pull request.")
    title: str = ""
    body: str = ""
    labels: list[str] = []
    assignees: list[str] = []
    reason: Literal["completed", "not_planned", "duplicate"] = Field(default="completed", description="Of a close.")
    original: int = Field(default=0, description="The issue that a duplicate is closed in favour of.")
    attempt: int = Field(default=0, description="The attempt of the run that failed.")
    branch: str = Field(default="", description="The branch to make for a pull request.")
    edits: list[FileEdit] = []
    workflow: str = Field(default="", description="The name of a workflow's file.")
    inputs: dict[str, str] = Field(default={}, description="What that workflow is started with.")


class Receipt(Record):
    """The record that a write took effect: when, and where."""

    at: Time
    number: int = 0
    url: str = ""
    by: str = Field(default="", description="The account as which the bot posted it.")
    body: str = Field(default="", exclude=True, description="The text as it stands there. Never stored.")
    closed_as: str = Field(default="", exclude=True, description="Why the Issue is closed, if it is. Never stored.")
    sent: bool = Field(default=True, description="False where a local mind only wrote down what it would do.")
    has_other_text: bool = Field(default=False, description="It was found there, and differs from what was queued.")
    dropped: list[str] = Field(default=[], description="Labels and assignees that GitHub silently left off.")

    @classmethod
    def of(cls, post: Issue | Comment) -> Self:
        """Returns the receipt for an Issue or a comment that the bot has posted."""
        receipt = cls(at=post.created_at, number=post.number, url=post.html_url, by=post.user.login, body=post.body)
        if isinstance(post, Issue) and post.state == "closed":
            receipt.closed_as = post.state_reason or "completed"
        return receipt


class Choice(Record):
    """The option, or the line of a list, that a write carries out. Its writes are checked and skipped together."""

    decision: str
    number: int = Field(default=0, description="The option's number. It is 0 where the command said what to do.")
    name: str = Field(description="The option's name, as Markdown.")
    is_line: bool = False
    is_under_open_question: bool = Field(default=False, description="Whether the answer would end a question.")
    thread: int = Field(default=0, description="The issue or pull request that it is about, if there is one.")
    since: Time = Field(description="When the bot last showed the maintainer how that thread stood.")
    seen_until: Time = Field(description="Later than `since` if the answer stands below what happened meanwhile.")
    finding: str = Field(default="", description="A finding without which it is pointless.")


class Skip(Record):
    """Why a choice was not carried out."""

    reason: str
    remedy: Literal["insist", "choose", "none"] = Field(
        description="Whether the maintainer can have it done anyway, can only choose otherwise, or has nothing to do."
    )

    def keeps_open(self, choice: Choice) -> bool:
        """Says whether the question is still to be decided. A list ends, since its other lines are done."""
        return choice.is_under_open_question and not choice.is_line and self.remedy != "none"


class Write(Versioned):
    """An action in the outbox, and how far its delivery has come."""

    id: str = Field(description="Derived from the evidence or the command, and hidden in the text as its marker.")
    action: Action
    queued_at: Time
    cause_at: Time = Field(description="No earlier write can carry this marker, which bounds the search for it.")
    status: Literal["pending", "claimed", "done", "failed", "cancelled"] = "pending"
    attention: Literal["ordinary", "urgent"] | None = Field(default=None, description="Set on unasked-for Issues.")
    decision: str = Field(default="", description="The decision whose question this posts.")
    seed: str = Field(default="", description="The seed that this plants.")
    command: str = Field(default="", description="The id of the command that this carries out.")
    refuses: str = Field(default="", description="The id of the command that this reply turns down.")
    choice: Choice | None = None
    skip: Skip | None = Field(default=None, description="Set if it was cancelled because its choice was overtaken.")
    in_doubt: bool = Field(default=False, description="It counts as failed, but GitHub may have carried it out.")
    after: list[str] = Field(default=[], description="Writes that must be settled first.")
    body_on_failure: str = Field(default="", description="Replaces the body if one of those failed.")
    needs: list[str] = Field(
        default=[], description="On the close of a question: if one of these writes failed, the question stays open."
    )
    only_if_open: bool = Field(default=False, description="It is dropped if its Issue is closed, locked or gone.")
    claimed_by: str = Field(default="", description="The id of the run that is delivering it.")
    claimed_at: Time | None = None
    claimed_until: Time | None = Field(default=None, description="Until then no other run takes it up.")
    expires_at: Time | None = Field(default=None, description="When the question that it posts expires.")
    lost_attempts: int = Field(default=0, description="Claims that ended with the outcome unknown.")
    refusals: int = Field(default=0, description="Attempts that GitHub refused for want of a permission.")
    refused_at: Time | None = None
    error: str = ""
    receipt: Receipt | None = None

    @property
    def settled(self) -> bool:
        """Whether delivery is over, whatever its result."""
        return self.status in ("done", "failed", "cancelled")
