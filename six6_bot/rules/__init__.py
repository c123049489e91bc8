"""The rules, one a file. A new rule is added to `RULES`, and no other code needs to know its name."""

from collections.abc import Callable
from typing import TypeVar

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.settings import Settings
from six6_bot.rules.approved_pull import ApprovedPull
from six6_bot.rules.asked_by_name import AskedByName
from six6_bot.rules.author_replied import AuthorReplied
from six6_bot.rules.backlog import BacklogReview
from six6_bot.rules.dated_todo import DatedTodo
from six6_bot.rules.distant_link import DistantLink
from six6_bot.rules.due_reminder import DueReminder
from six6_bot.rules.fitting_labels import FittingLabels
from six6_bot.rules.fixed_again import FixedAgain
from six6_bot.rules.flaky_job import FlakyJob
from six6_bot.rules.idle_branch import IdleBranch
from six6_bot.rules.inbox_question import InboxQuestion
from six6_bot.rules.labelled_issue import LabelledIssue
from six6_bot.rules.milestone_at_risk import MilestoneAtRisk
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.rules.mute_or_pause import MuteOrPause
from six6_bot.rules.own.rule import OwnRule
from six6_bot.rules.own.stored import StoredOwnRule, is_by_own_rule
from six6_bot.rules.past_threshold import PastThreshold
from six6_bot.rules.planted_seed import PlantedSeed
from six6_bot.rules.proposed_change import ProposedChange
from six6_bot.rules.read_as_owed import ReadAsOwed
from six6_bot.rules.recurring_trouble import RecurringTrouble
from six6_bot.rules.red_ci import RedCi
from six6_bot.rules.revert import Revert
from six6_bot.rules.rule import Rule
from six6_bot.rules.security_alert import SecurityAlert
from six6_bot.rules.source_news import SourceNews
from six6_bot.rules.stalled_report import StalledReport
from six6_bot.rules.still_happens import StillHappens
from six6_bot.rules.superseded_pull import SupersededPull
from six6_bot.rules.surge import Surge
from six6_bot.rules.triage import Triage
from six6_bot.rules.unanswered_question import UnansweredQuestion
from six6_bot.rules.unanswered_report import UnansweredReport
from six6_bot.rules.unreleased_fix import UnreleasedFix
from six6_bot.rules.unreviewed_pull import UnreviewedPull
from six6_bot.rules.upcoming_event import UpcomingEvent

T = TypeVar("T")

RULES: list[Rule] = [
    # These look at the project in every tick, in this order.
    RedCi(),
    FlakyJob(),
    SecurityAlert(),
    Revert(),
    Surge(),
    UnansweredReport(),
    UnreviewedPull(),
    UnansweredQuestion(),
    AuthorReplied(),
    ApprovedPull(),
    SupersededPull(),
    AskedByName(),
    StillHappens(),
    StalledReport(),
    UnreleasedFix(),
    ReadAsOwed(),
    RecurringTrouble(),
    FixedAgain(),
    IdleBranch(),
    MilestoneAtRisk(),
    DatedTodo(),
    DueReminder(),
    DistantLink(),
    FittingLabels(),
    Triage(),
    UpcomingEvent(),
    PastThreshold(),
    SourceNews(),
    # These say how to treat what a seed, a model or a person brings up.
    PlantedSeed(),
    ModelFinding(),
    InboxQuestion(),
    LabelledIssue(),
    ProposedChange(),
    BacklogReview(),
    MuteOrPause(),
]

_DEFAULT_RULE = Rule()


def rules_in_force(settings: Settings) -> list[Rule]:
    """Returns the built-in rules and then the project's own, without those that are switched off."""
    rules = RULES + [OwnRule(definition) for definition in settings.rules.own]
    return [rule for rule in rules if rule.name not in settings.rules.disabled]


def rule_of(finding: Finding) -> Rule:
    """Returns the finding's rule. A name that this version does not know gets the default behaviour."""
    if is_by_own_rule(finding):
        return StoredOwnRule(finding.rule)
    for rule in RULES:
        if rule.name == finding.rule:
            return rule
    return _DEFAULT_RULE


def call_rule(finding: Finding, part: Callable[[Rule], T], notices: list[Notice] | None = None) -> T:
    """Calls a part of the finding's rule. If it raises, the default behaviour answers, and `notices` gets a warning."""
    rule = rule_of(finding)
    try:
        return part(rule)
    except Exception as error:
        if notices is not None:
            notices.append(failure_notice(rule, error))
        return part(_DEFAULT_RULE)


def failure_notice(rule: Rule, error: Exception) -> Notice:
    """Returns the health warning for a rule that has raised."""
    message = f"The rule `{rule.name}` failed, and what it found earlier is kept ({type(error).__name__}: {error})"
    return Notice("rules", "warn", message, "Please report this as a bug. `rules.disabled` switches a rule off.")


def built_in_names() -> list[str]:
    return [rule.name for rule in RULES]


def names_that_can_be_disabled() -> list[str]:
    return [rule.name for rule in RULES if rule.can_be_disabled]
