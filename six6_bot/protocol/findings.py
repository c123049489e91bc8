"""What rules and models found, and the evidence for it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, Protocol, Self

from pydantic import Field, JsonValue

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.sync import ThreadKind

Origin = Literal["rules", "model", "person", "agent"]

DROPPED = "Dropped, since"
"""The words with which the thought about an unused part of a model's answer begins."""


class Source(Protocol):
    """What can be cited: a signal, or an event on a thread."""

    @property
    def id(self) -> str: ...
    @property
    def subject(self) -> str: ...
    @property
    def url(self) -> str: ...

    seq: int
    at: datetime
    actor: str


class Evidence(Record):
    """A pointer to a signal or an event. Where `label` occurs in a text, it is shown as the link."""

    id: str = Field(description="The signal's id.")
    seq: int = Field(default=0, description="The signal's position in the order of arrival.")
    subject: str = Field(description="What the signal is about, such as `owner/name#12`.")
    label: str
    url: str = ""
    at: Time
    note: str = ""
    by: str = Field(default="", description="The signal's actor.")

    @classmethod
    def of(cls, signal: Source, label: str, note: str = "") -> Self:
        """Returns evidence that points to this signal."""
        return cls(
            id=signal.id, seq=signal.seq, subject=signal.subject, url=signal.url, at=signal.at,
            label=label, note=note, by=signal.actor,
        )  # fmt: skip

    @property
    def repo(self) -> str:
        """The part of the subject before any `#` or `:`, which names the repository if there is one."""
        before_number = self.subject.partition("#")[0]
        return before_number.partition(":")[0]

    @property
    def number(self) -> int | None:
        """The number of the issue or pull request, if that is what this is about."""
        number = self.subject.partition("#")[2]
        return int(number) if number.isdecimal() else None

    @property
    def commit(self) -> str:
        """The hash of the commit, if that is what this is about."""
        return self.subject.partition(":commit:")[2]

    @property
    def is_note(self) -> bool:
        """Whether it is something that a person wrote in a daily log."""
        return self.id.startswith("memory/")

    @property
    def thread_kind(self) -> ThreadKind:
        """What kind of thread this is about, if it has a `number`."""
        if self.is_discussion:
            return "discussion"
        return "pull" if self.url.partition("#")[0].endswith(f"/pull/{self.number}") else "issue"

    @property
    def is_discussion(self) -> bool:
        """Whether it is about a question in Discussions, which has a number and is no issue."""
        return self.url.partition("#")[0].endswith(f"/discussions/{self.number}")


class Finding(Record):
    """Something that a rule or a model noticed, with its evidence."""

    id: str
    rule: str = Field(description="The name of its rule. An unknown one gets the default behaviour.")
    thread: str = Field(
        description="Who found it, and not a thread on GitHub: a job, or one of the tick's thinking threads, such as "
        "`watcher`. A rule names the one whose viewpoint it shares, and feedback on it can reach that model."
    )
    repo: str = ""
    origin: Origin = "rules"
    summary: str = Field(description="Holds no age or countdown, so that it changes only with the evidence.")
    quote: str = Field(
        default="",
        description="A post's words, to follow the summary. Only an open finding has them, which is made anew with its "
        "thread, so the brief can quote without reading threads.",
    )
    reason: str = Field(default="", description="Why the rule fired.")
    remark: str = Field(default="", description="What a model added to a rule's finding.")
    importance: int = Field(ge=1, le=10)
    anchors: list[str] = Field(default=[], description="Its identity: findings that share an anchor are one matter.")
    topics: list[str] = Field(default=[], description="What a mute of it would silence.")
    evidence: list[Evidence] = []
    since: Time
    due: Time | None = None
    fades: Time | None = Field(default=None, description="From then on the brief leaves it out.")
    waits_on: list[str] = Field(default=[], description="The people who were asked by name, or are assigned.")
    severe: bool = False
    urgent: bool = False
    ask: bool = Field(default=False, description="It is ready to become a question.")
    escalated: bool = Field(default=False, description="It has been handed to autoloop, to become a question.")
    facts: dict[str, JsonValue] = Field(default={}, description="Details that its rule keeps, under its own keys.")

    @property
    def with_quote(self) -> str:
        """The summary and the quote, for showing and not for storing."""
        return f'{self.summary}: "{self.quote}"' if self.quote else self.summary

    def for_keeping(self) -> Self:
        """Returns the finding as a decision keeps it. That outlasts the post, so it has no quote."""
        return self.model_copy(update={"quote": ""})

    @property
    def newest(self) -> int:
        """The sequence number of its latest evidence, or 0."""
        return max((piece.seq for piece in self.evidence), default=0)


def question_order(finding: Finding) -> tuple[int, int]:
    """A sort key for what competes for attention: the more important first, and then that of the more recent day."""
    return -finding.importance, -finding.since.toordinal()


class Findings(Versioned):
    """Everything that is open now. The brief is made from this, so an idle run reads no signals."""

    project: str = ""
    open: list[Finding] = []
    people_behind_an_idea: int = Field(default=0, description="How many it takes, going by the project's size.")
    dormant: int = Field(default=0, description="How many open threads no person has touched for 180 days.")
    unwatched: list[str] = Field(default=[], description="The repositories that were read once and no longer are.")
    basis: str = Field(default="", description="A digest of the settings and the code that these were found with.")
    wake_at: Time | None = Field(default=None, description="When time alone next changes a rule's answer.")

    def get(self, finding_id: str) -> Finding | None:
        """Returns the open finding with this id, or None."""
        return next((finding for finding in self.open if finding.id == finding_id), None)


@dataclass(frozen=True)
class Thought:
    """A line for the daily log and the commit message, with which a job reports anything that it did or saw.

    Most are routine. One with a `reason` is a conclusion, and only that is a thought in the manual's sense. What the
    bot goes on believing afterwards is no `Thought`, but an `Entry` of the subconscious.
    """

    text: str
    evidence: list[Evidence] = field(default_factory=list)
    origin: Origin | None = None
    id: str = ""
    is_bookkeeping: bool = False
    """It only says that the state was kept up to date. The daily log leaves it out."""
    reason: str = ""
    """Why the bot concluded it, which earns it a commit of its own. An event or a person's statement has none."""
    adds_fact: bool = False
    """It says that the fact `id` has been put into `MEMORY.md`."""

    def as_bookkeeping(self) -> Self:
        return replace(self, is_bookkeeping=True)

    @classmethod
    def dropped(cls, reason: str, text: str, evidence: list[Evidence] | None = None) -> Self:
        """Returns the thought that says why a part of a model's answer was not used."""
        return cls(f"{DROPPED} {reason}: {text}", evidence or [], "model")

    @classmethod
    def about(cls, finding: Finding, text: str = "") -> Self:
        """Returns a thought with a finding's evidence. Its text is the finding's summary, unless one is given."""
        return cls(text or finding.summary, finding.evidence, finding.origin, finding.id)
