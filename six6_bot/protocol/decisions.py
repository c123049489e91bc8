"""Questions, their options and their answers."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.signals import item_subject
from six6_bot.protocol.work import Step

Status = Literal["waiting", "open", "approved", "rejected", "expired", "withdrawn", "dismissed", "remembered"]

EVERYTHING = "*"
"""What a pause mutes."""
WORDS = "words:"
"""Starts a mute of every finding that has the words after it."""


class Option(Record):
    """A choice from the closed list. Code writes these; a model can only recommend one."""

    effect: Literal["write", "delegate", "remember", "mute", "nothing"]
    name: str
    detail: str = ""
    quote: str = Field(default="", description="The text that it would post, as Markdown.")
    done: str = Field(description="What to say once it has been applied.")
    actions: list[Action] = []


class Answer(Record):
    by: str
    at: Time
    url: str = ""
    option: int | None = None
    why: str = ""


class Decision(Versioned):
    id: str
    status: Status
    question: str
    finding: Finding
    options: list[Option] = []
    recommended: int = 1
    assessment: str = Field(default="", description="What the strong model made of it.")
    inquiries: list[Step] = Field(default=[], description="What subagents found out for it.")
    raised_at: Time
    repo: str = Field(description="Where it is asked.")
    issue_number: int = 0
    url: str = ""
    expires_at: Time | None = None
    snoozed_until: Time | None = None
    answer: Answer | None = None
    settled_at: Time | None = None
    outcome: str = ""
    muted: list[str] = []
    matter: Finding | None = Field(default=None, description="What a mute was aimed at, if that was a finding.")
    stale: bool = Field(default=False, description="What stands on GitHub is not what its options would do.")
    heard: list[str] = Field(default=[], description="The commands and closes that have been dealt with.")
    reread: bool = Field(default=False, description="Answers may have been read before the question's receipt.")

    @property
    def pending(self) -> bool:
        return self.status in ("waiting", "open")

    @property
    def mute_name(self) -> str:
        """What a mute is called, for programs that read this record. The bot itself asks the finding's rule."""
        return str(self.finding.facts.get("workflows") or self.finding.summary)

    @property
    def subject(self) -> str:
        return item_subject(self.repo, self.issue_number)

    @property
    def on_own_issue(self) -> bool:
        """False where the question is a comment on the very issue that it is about, which is a person's."""
        evidence = self.finding.evidence
        return not evidence or evidence[0].subject != self.subject
