"""The rules as pure functions: signals and a time in, findings out."""

from datetime import UTC, datetime, timedelta

import pytest

from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Signal
from six6_bot.rules.dated_todo import DatedTodo
from six6_bot.rules.milestone_at_risk import MilestoneAtRisk
from six6_bot.rules.revert import Revert
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import BriefClock
from six6_bot.rules.security_alert import SecurityAlert
from six6_bot.rules.surge import Surge
from six6_bot.rules.unanswered_report import ReportFacts, UnansweredReport
from tests.rules.own import threads

NOW = datetime(2026, 3, 2, tzinfo=UTC)
REPO = "a/b"


def days(number):
    return timedelta(days=number)


def signal(kind, subject, age, **fields):
    fields.setdefault("id", f"{subject}:{kind}:{age}:{fields.get('actor')}")
    return Signal(kind=kind, at=NOW - age, repo=REPO, subject=subject, **fields)


def issue(number, title, age, actor="reporter"):
    return _dated(threads.thread(title=title, number=number, actor=actor), age)


def comment(number, age, actor, trust="outsider"):
    return _dated(threads.event("comment", 0, number, actor=actor, trust=trust), age)


def _dated(happening, age):
    happening.event.at = NOW - age
    return happening


def alert(number, severity):
    fields = {"number": number, "title": "A hole", "excerpt": severity, "state": "open", "facts": {"read_at": "then"}}
    return signal("alert", f"{REPO}:dependabot:{number}", days(1), **fields)


@pytest.fixture
def given(tmp_path):
    """A function that makes a rule's input from signals."""

    def make(*signals):
        world = threads.world_with(tmp_path, Settings(), [each for each in signals if not isinstance(each, Signal)])
        world.journal.add([each for each in signals if isinstance(each, Signal)], NOW)
        return RuleInput(world, Settings(), [], NOW)

    return make


class TestSecurityAlert:
    def test_the_worst_alert_leads(self, given):
        [finding] = SecurityAlert().find(given(alert(1, "low"), alert(2, "high"), alert(3, "critical")))
        assert finding.summary == "Security alert 3 (critical): A hole, and 2 more"
        assert finding.urgent

    def test_a_minor_alert_is_not_asked_about(self, given):
        [finding] = SecurityAlert().find(given(alert(1, "medium")))
        assert not finding.ask


class TestUnansweredReport:
    @pytest.mark.parametrize(("age", "is_found"), [(4, False), (5, True), (21, True), (400, False)])
    def test_an_ordinary_one_shows_from_three_working_days_on(self, given, age, is_found):
        findings = list(UnansweredReport().find(given(issue(1, "The lid rattles", days(age)))))
        assert bool(findings) == is_found

    def test_a_severe_one_shows_at_once_and_says_when_to_ask(self, given):
        rule_input = given(issue(1, "Crash on start", days(1)))
        [finding] = UnansweredReport().find(rule_input)
        assert ReportFacts.of(finding).kind == "a crash"
        assert not finding.ask
        assert rule_input.wake_at == NOW + days(1)

    def test_a_maintainers_comment_ends_it(self, given):
        rule_input = given(issue(1, "Crash on start", days(5)), comment(1, days(4), "owner", trust="member"))
        assert list(UnansweredReport().find(rule_input)) == []


@pytest.mark.parametrize(("people", "is_crowd"), [(4, False), (5, True)])
def test_five_newcomers_on_one_issue_are_a_surge(given, people, is_crowd):
    comments = [comment(1, days(1), f"person{number}") for number in range(people)]
    findings = list(Surge().find(given(issue(1, "The lid rattles", days(40)), *comments)))
    assert bool(findings) == is_crowd


@pytest.mark.parametrize(("age", "is_found"), [(2, True), (3, False)])
def test_a_revert_shows_for_three_days(given, age, is_found):
    revert = signal("revert", f"{REPO}:commit:abc", days(age), title="Revert it", facts={"sha": "abcdef012"})
    assert bool(list(Revert().find(given(revert)))) == is_found


@pytest.mark.parametrize(("due_in", "words"), [(15, ""), (14, "is due"), (-2, "was due"), (-30, "")])
def test_a_milestone_shows_from_two_weeks_before_to_a_month_after(given, due_in, words):
    fields = {"title": "1.0", "state": "open", "due": NOW + days(due_in), "facts": {"open": 1, "closed": 3}}
    findings = list(MilestoneAtRisk().find(given(signal("milestone", f"{REPO}:milestone:1", days(50), **fields))))
    assert len(findings) == (1 if words else 0)
    assert all(words in finding.summary for finding in findings)


@pytest.mark.parametrize(("due_in", "note"), [(3, "in 3 days"), (0, "today"), (-1, "1 day ago")])
def test_a_todo_says_how_near_its_date_is(given, due_in, note):
    fields = {"title": "TODO drop", "state": "open", "due": NOW + days(due_in), "facts": {"path": "a.py", "line": 1}}
    [finding] = DatedTodo().find(given(signal("todo", f"{REPO}:todo:1", days(9), **fields)))
    assert DatedTodo.line.notes(finding, BriefClock(NOW, UTC, gives_ages=True)) == [note]
