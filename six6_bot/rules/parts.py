"""The parts that a rule can have: its line in the brief, its lines in the log, its question and its kind of matter.

Most rules take one of the parts that are made here. A rule that needs more subclasses that one part. Every method is a
pure function.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.rules.offers import NOTE_IT, Offer, label_and_title, track_it
from six6_bot.rules.quoting import Quotation
from six6_bot.rules.rule_input import RuleInput, cited_threads
from six6_bot.rules.sections import BriefClock, SectionKind
from six6_bot.text.excerpt import shorten, whole_sentences
from six6_bot.threads.world import World

NO_LONGER_PRESSING = "It is no longer pressing"
_LONGEST_SUMMARY_ASKED = 160


class Facts(BaseModel):
    """What a rule keeps with a finding, for its parts to read. A rule that keeps some declares them in a subclass."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def of(cls, finding: Finding) -> Self:
        return cls.model_validate(finding.facts)

    def as_stored(self) -> dict[str, Any]:
        """Returns the value for `Finding.facts`."""
        return self.model_dump(mode="json", exclude_unset=True)


@dataclass(frozen=True)
class Line:
    """How a finding reads in the brief: its summary, then a next step, and then notes in brackets."""

    section: SectionKind | None
    advice: str = ""
    """The next step, where it is the same for all findings."""

    def section_of(self, finding: Finding) -> SectionKind | None:
        return self.section

    def next_step(self, finding: Finding) -> str:
        """Returns a short sentence on what the reader can do."""
        return self.advice

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return []

    def short_name(self, finding: Finding) -> str:
        """Returns what a mute of the finding is called, if there is a name that is shorter than its summary."""
        return ""


NO_LINE = Line(None)
"""For findings that the brief shows only as a question, or not at all."""


@dataclass(frozen=True)
class Log:
    """What the daily log says when a finding is new, has changed or has ended."""

    is_bookkeeping: bool = False
    """Whether a new finding is too slight to count as a thought."""
    tells_changes: bool = True
    """Whether new evidence for a known finding gets another line."""
    ended: str = ""
    """The words before the summary of a finding that has ended. With none, that is not logged."""

    def has_news(self, old: Finding, new: Finding) -> bool:
        """Says whether a known finding has changed enough for another line."""
        is_redated = new.due is not None and new.summary != old.summary
        return self.tells_changes and (new.newest > old.newest or is_redated)

    def news(self, finding: Finding) -> Thought:
        thought = Thought.about(finding)
        return thought.as_bookkeeping() if self.is_bookkeeping else thought

    def ending(self, finding: Finding, given: RuleInput) -> Thought | None:
        return Thought.about(finding, f"{self.ended}: {finding.summary}") if self.ended else None


def _as_title(finding: Finding) -> str:
    """Returns a finding's first sentences. If even one is too long, it names the thread and cuts nothing off."""
    title = whole_sentences(finding.summary, _LONGEST_SUMMARY_ASKED)
    thread = next((each for each in finding.evidence if each.number and each.note), None)
    if not title and thread:
        title = f"A finding about {label_and_title(thread, thread.note)}"
    return title or shorten(finding.summary, _LONGEST_SUMMARY_ASKED)


class Question:
    """What is asked about a finding that has `ask` set, and for how long. This one offers to track it or note it."""

    template = "questions/base"
    facts_type: type[Facts] = Facts
    """What the template gets as `facts`."""
    is_about_one_thread = False
    """Whether the first evidence is an issue or pull request that somebody can be given, or replied to."""
    is_asked_on_its_thread = False
    """Whether it is a comment on that thread, in place of an Issue of its own."""
    suggests_a_person = False
    """Whether its first option gives that thread to the right person, if one is known."""
    offers_investigation = False
    """Whether it offers to let a model look into the finding, where there is a model."""
    acts_only_while_found = False
    """Whether an option that changes GitHub is void once the finding has ended."""

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        """Returns the question and its options. It offers only what `access` allows."""
        summary = _as_title(finding).rstrip(".?")
        return Offer(f"Act on this? {summary}", [track_it(finding, access, summary), NOTE_IT])

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        """Says why it needs no answer any more, or returns nothing while it does.

        `current` is the finding as it is now, or None if it has ended.
        """
        if current and current.ask:
            return ""
        if decision.status == "waiting":
            return NO_LONGER_PRESSING
        return self.why_settled(decision, world)

    def why_settled(self, decision: Decision, world: World) -> str:
        """Says what has settled a posted question whose finding has ended. That it has only grown old is not enough."""
        is_handled = any(thread.is_handled for thread in cited_threads(decision.finding, world))
        return "A maintainer has acted on it" if is_handled else ""

    def detail(self, finding: Finding) -> str:
        """Returns a sentence to follow the question in the brief."""
        return ""

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        """Returns the notes in brackets after the question in the brief."""
        return []

    def quotations(self, finding: Finding, world: World) -> list[Quotation]:
        """Returns what its template and the dashboard quote, as it stands now. One with no text is left out."""
        return []


class Matter(NamedTuple):
    """How far a decision about one finding reaches. By default it also covers a model's finding in other words."""

    is_opinion: bool = False
    """Whether it can come back in other words. A red workflow or one crash report cannot."""
    matches_only_itself: bool = False
    """Whether it is the same matter as no other finding, not even one of a model's in the same words."""
    cannot_recur: bool = False
    """Whether a yes or an expiry may go to the archive in time, because that very case will not be found again."""
    go_aheads: tuple[str, ...] = ()
    """The effects of the options that count as a plain yes. After one, a similar matter may be asked about again."""
    words: Callable[[Finding], str] = lambda finding: finding.summary
    """Gives the text by which a rewording is recognised."""


class FeedbackKind(NamedTuple):
    """A kind of Issue, for which the bot keeps one weight of how welcome it is."""

    name: str
    description: str
    """Completes the brief's sentence "It asks less about ..."."""
    always_asked: bool = False
    """Whether its answers are only counted, and never make it harder or easier to ask."""
    thread: str = ""
    """The thinking thread whose model is shown the answers. By default it is the finding's."""
    covers: Callable[[Finding], bool] = lambda _finding: True
    """Says whether a finding of its rule is of this kind."""
