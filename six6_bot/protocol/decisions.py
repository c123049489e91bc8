"""Questions, their options and their answers."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.signals import thread_subject
from six6_bot.protocol.work import Step

Status = Literal["waiting", "open", "approved", "rejected", "expired", "withdrawn", "dismissed", "remembered"]

EVERYTHING = "*"
"""The topic that a pause mutes. It matches every finding."""
WORDS = "words:"
"""The prefix of a muted topic that matches every finding with the words after the prefix."""


class Option(Record):
    """One of the numbered choices that a question offers. Code writes these; a model can only recommend one."""

    effect: Literal["write", "delegate", "remember", "mute", "nothing"]
    name: str
    detail: str = ""
    quote: str = Field(default="", description="The text that it would post, as Markdown.")
    notifies: list[str] = Field(default=[], description="The people and teams that this text mentions.")
    block: str = Field(default="", description="A fenced block to show: a diff, or a text to paste somewhere.")
    link: str = Field(default="", description="The page at which a person can do what the bot cannot.")
    evidence: list[Evidence] = Field(default=[], description="What its words refer to, besides the finding's own.")
    done: str = Field(description="What to say once it has been applied.")
    actions: list[Action] = Field(default=[], description="The changes to GitHub that choosing it makes.")
    is_opt_in: bool = Field(default=False, description="A yes to its checklist does not take it. It must be named.")
    assigns_nobody: bool = Field(default=False, description="Its Issue does not go to whoever answers.")
    skipped_at: Time | None = Field(default=None, description="When it was skipped, if a maintainer can still insist.")


class Position(Record):
    """One side of a contested matter, as a model read it."""

    choice: str
    because: str = ""
    holders: list[Evidence] = Field(description="A post by each person who holds it, labelled with their login.")


class Answer(Record):
    """A maintainer's answer to a question."""

    by: str
    at: Time
    url: str = ""
    option: int | None = Field(default=None, description="The number of the chosen option, from 1.")
    lines: list[int] = Field(default=[], description="The numbers that were chosen from a checklist.")
    why: str = Field(default="", description="The reason that the maintainer gave.")


class Decision(Versioned):
    """A question for the maintainers and what became of it. Mutes, pauses and verdicts on ideas are kept so too."""

    id: str
    status: Status
    question: str
    finding: Finding = Field(description="What the question is about.")
    options: list[Option] = []
    recommended: int = Field(default=1, description="The number of the recommended option, from 1.")
    is_checklist: bool = Field(default=False, description="Any of its options can be chosen together.")
    assessment: str = Field(default="", description="What the strong model made of it.")
    positions: list[Position] = Field(default=[], description="The sides that people have taken in its thread.")
    inquiries: list[Step] = Field(default=[], description="What subagents found out for it.")
    raised_at: Time
    repo: str = Field(description="The repository in which it is asked.")
    issue_number: int = 0
    url: str = ""
    expires_at: Time | None = None
    snoozed_until: Time | None = None
    answer: Answer | None = None
    settled_at: Time | None = None
    outcome: str = Field(default="", description="How it ended, in words.")
    muted: list[str] = Field(default=[], description="The topics that it silences. `*` is a pause.")
    matter: Finding | None = Field(default=None, description="What a mute was aimed at, if that was a finding.")
    stale: bool = Field(default=False, description="The text on GitHub no longer says what its options would do.")
    heard: list[str] = Field(default=[], description="The commands and closes that have been dealt with.")
    reread: bool = Field(default=False, description="Answers may have been read before the question's receipt.")

    def recommends(self, number: int) -> bool:
        """Says whether an option is marked as recommended. A list of which a yes takes every line needs no marks."""
        if not self.is_checklist:
            return number == self.recommended
        return any(option.is_opt_in for option in self.options) and not self.options[number - 1].is_opt_in

    @property
    def whole_outcome(self) -> str:
        """The outcome with all of a maintainer's reason, of which `outcome` has only the start."""
        if self.status == "rejected" and self.answer and self.answer.why:
            return f"No ({self.answer.why})"
        if self.answer and self.answer.why:
            return f"{self.outcome} ({self.answer.why})"
        return self.outcome

    @property
    def pending(self) -> bool:
        """Whether the question still waits to be posted or to be answered."""
        return self.status in ("waiting", "open")

    @property
    def skipped(self) -> list[int]:
        """The numbers of the options that were chosen and skipped, and on which a maintainer can insist."""
        return [number for number, option in enumerate(self.options, 1) if option.skipped_at]

    @property
    def subject(self) -> str:
        """The subject of the signals about the Issue on which it is asked."""
        return thread_subject(self.repo, self.issue_number)

    @property
    def on_own_issue(self) -> bool:
        """Whether the bot opened an Issue for the question.

        If not, the question is a comment on the very issue that it is about, which is a person's.
        """
        evidence = self.finding.evidence
        return not evidence or evidence[0].subject != self.subject
