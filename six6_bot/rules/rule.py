"""The parts of a rule, each with the behaviour that a rule gets if it says nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel, ConfigDict

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.outbox import Action
from six6_bot.rules.offers import NOTE_IT, Offer, track_it
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import STIRRING, BriefClock, SectionKind
from six6_bot.text.excerpt import shorten
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

NO_LONGER_PRESSING = "It is no longer pressing"
_LONGEST_SUMMARY_ASKED = 160


class Facts(BaseModel):
    """What a rule keeps with a finding for its own later use. A rule that keeps some declares them in a subclass."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def as_stored(self) -> dict[str, Any]:
        """Returns the value for `Finding.facts`."""
        return self.model_dump(exclude_unset=True)


F = TypeVar("F", bound=Facts)


@dataclass(frozen=True)
class FeedbackKind:
    """A kind of Issue, for which the bot keeps one weight of how welcome it is."""

    name: str
    description: str
    """Completes the brief's sentence "It asks less about ..."."""
    always_asked: bool = False
    """Whether its answers are only counted, and never make it harder or easier to ask."""
    thread: str = ""
    """The thread whose model is shown the answers. By default it is the finding's."""


@dataclass(frozen=True)
class Quotation:
    """Words from outside that a finding rests on. The lines of a log keep their breaks."""

    caption: str
    text: str
    is_log: bool = False


class Rule(Generic[F]):
    """One kind of finding: how it is found, shown, asked about and ended.

    A subclass sets `name` and overrides the parts in which it differs. Every part is a pure function. This class
    itself stands in for a rule that a stored finding names and this version does not have.
    """

    name = ""
    """Stored with each finding and listed in `rules.disabled`, so it must never change."""
    facts_type: type[Facts] = Facts

    def facts(self, finding: Finding) -> F:
        """Returns the facts that were kept with one of this rule's findings."""
        return cast(F, self.facts_type.model_validate(finding.facts))

    def finding_id(self, key: str) -> str:
        """Returns the id for a finding. The same key must give the same id in every run."""
        return f"{self.name}-{digest(key, length=8)}"

    # Finding it

    can_be_disabled = True
    """False for what a person brings up, which is never ignored."""
    needs_every_comment = False
    """Whether its findings stay as they were while comments are unread, because they claim that nobody has replied."""

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields all that is so now. A finding that is not yielded again has ended."""
        return iter(())

    def has_news(self, old: Finding, new: Finding) -> bool:
        """Says whether a known finding has changed enough for a line in the log."""
        is_redated = new.due is not None and new.summary != old.summary
        return new.newest > old.newest or is_redated

    def news_line(self, finding: Finding) -> str:
        """Returns the line for the log when a finding is new or has news."""
        return finding.summary

    def is_news_bookkeeping(self, finding: Finding) -> bool:
        """Says whether that line is no thought. That an ordinary thread has joined those which wait is none."""
        return self.section is not None and self.section.is_owed and not finding.severe

    def ending(self, finding: Finding, given: RuleInput) -> Thought | None:
        """Returns the line for the log when a finding has ended. What only grew old gets none."""
        return None

    # Showing it in the brief

    section: SectionKind | None = STIRRING
    """With None, its findings are in the log and not in the brief."""

    def section_of(self, finding: Finding) -> SectionKind | None:
        """Returns the section for one finding, in a rule whose findings do not all stand in the same."""
        return self.section

    def next_step(self, finding: Finding) -> str:
        """Returns a short sentence on what the reader can do, to follow the finding's summary."""
        return ""

    def line_notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        """Returns the notes in brackets after the finding's line."""
        return []

    def question_notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        """Returns the notes in brackets after its question, under "Decide"."""
        return []

    def question_detail(self, finding: Finding) -> str:
        """Returns a sentence to follow its question, under "Decide"."""
        return ""

    def quotations(self, finding: Finding) -> list[Quotation]:
        """Returns what the dashboard quotes when asked why the line is there. One with no text is left out."""
        return []

    def is_routine(self, finding: Finding) -> bool:
        """Says whether the finding is of so little weight that a crowded front has room for only a few like it."""
        return False

    def short_name(self, finding: Finding) -> str:
        """Returns a name for the finding's subject, if there is one that is shorter than its summary."""
        return ""

    # Asking about it

    question_template = "questions/base"
    asks_at_any_importance = False
    """Whether `ask` alone makes a question, because the project itself has said when to ask."""
    most_waiting_apart = 0
    """If set, this many of its questions may wait for the budget, and they take no place from another rule's."""
    asks_on_its_subject = False
    """Whether the question is a comment on the first evidence, in place of an Issue of its own."""
    is_checklist = False
    """Whether any of its options can be chosen together. It then gets no further options, and no model looks at it."""
    offers_investigation = False
    """Whether the question offers to let a model look into it, where there is a model."""
    is_about_one_thread = False
    """Whether its first evidence is an issue or pull request that somebody can be given, or replied to."""
    asks_who_takes_it = False
    """Whether the question suggests a person for that thread."""
    offers_workflows = True
    """Whether the question offers the workflows that the settings list."""
    acts_only_while_found = False
    """Whether an option that changes GitHub is void once the finding has ended."""
    has_options_by_a_model = False
    """Whether the options can come out differently when the question is worked out a second time."""

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        """Returns the question and its options. It offers only what `access` allows."""
        summary = shorten(finding.summary, _LONGEST_SUMMARY_ASKED).rstrip(".?")
        return Offer(f"Act on this? {summary}", [track_it(finding, access, summary), NOTE_IT])

    def assigns_whoever_answers(self, finding: Finding, action: Action) -> bool:
        """Says whether an approved action that can assign someone goes to the maintainer who approved it."""
        return True

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        """Says why a question needs no answer any more, or returns nothing while it does.

        `current` is the finding as it is now, or None if it has ended.
        """
        if current and current.ask:
            return ""
        if decision.status == "waiting":
            return NO_LONGER_PRESSING
        # A finding can also end by growing old, and that does not answer a question that was already put.
        is_handled = any(item.is_handled for item in cited_threads(decision.finding, world))
        return "A maintainer has acted on it" if is_handled else ""

    # What its answers count for

    feedback_kinds: tuple[FeedbackKind, ...] = ()
    """Empty for a rule that does not learn from answers."""
    is_opinion = False
    """Whether the same matter can come back in other words. A red workflow or one crash report is only itself."""
    matches_only_itself = False
    """Whether it is the same matter as no other finding, not even one of a model's in the same words."""
    yes_can_be_outgrown = False
    """Whether new evidence can raise it again after a yes, as it can after a no."""
    can_be_muted_by_words = True
    cannot_recur = False
    """Whether a yes or an expiry may go to the archive in time, because that very case will not be found again."""
    is_listed_as_decision = True
    """Whether the memory and later questions name what was decided. The dashboard lists these, and checklists."""

    def feedback_kind(self, finding: Finding) -> FeedbackKind | None:
        """Returns the kind that an answer about this finding teaches the bot about."""
        return self.feedback_kinds[0] if self.feedback_kinds else None

    def compared_words(self, finding: Finding) -> str:
        """Returns the text by which a rewording of the finding is recognised."""
        return finding.summary

    def is_go_ahead(self, option: Option) -> bool:
        """Says whether choosing this option leaves the bot free to ask about the next thing like it."""
        return False

    def memory_slot(self, decision: Decision) -> str:
        """Returns the slot of the decision's fact in the memory. A later fact in the same slot supersedes it."""
        return " ".join(sorted(decision.finding.topics))

    def lasting_trouble(self, finding: Finding) -> str:
        """Returns the title under which the memory should keep the finding as a recurring trouble, if it should."""
        return ""


def cited_threads(finding: Finding, world: World) -> list[Thread]:
    """Returns the issues and pull requests that a finding cites, as they are now."""
    items = [world.thread(evidence.subject) for evidence in finding.evidence]
    return [item for item in items if item is not None]
