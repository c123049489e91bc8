"""The rule `recurring`: several people have reported one and the same trouble.

It asks when a closed report draws `rules.recurring_people` duplicates in 14 days.

The reports of the last 90 days count, closed ones too. They are one trouble when a maintainer or the reporter called
one a duplicate of another, or when their text is similar, their titles agree, and they were turned away or are the same
crash. A shared component name is not enough.
"""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.rules.importance import GRAVE, NOTABLE, PRESSING, SEVERE
from six6_bot.rules.offers import Offer, label_and_title, open_issue_there, reopen_it
from six6_bot.rules.parts import Facts, FeedbackKind, Line, Matter, Question
from six6_bot.rules.quoting import Quotation
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, cited_threads, fair_share_of_newest, short_title
from six6_bot.rules.sections import RECURRING
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.phrases import count, sentence, span
from six6_bot.text.templates import render
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import TROUBLE_SPAN, cost_of, most_central, reporters, troubles
from six6_bot.threads.world import World

_SHOWN_FOR = timedelta(days=7)
"""Counted from the latest report."""
_DUPLICATES_WINDOW = timedelta(days=14)
_MANY = 5
_MOST_OTHERS_CITED = 11


class TroubleFacts(Facts):
    title: str
    """The title of the main report, to which the others were pointed or which is most like them."""
    cost: str = ""
    """Holds "fault" if it was mended and came back, or "question" if it is closed again and again."""


class _PostANotice(Question):
    template = "questions/recurring"

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        original = finding.evidence[0]
        title = TroubleFacts.of(finding).title
        question = f"Post a known-issue notice for {label_and_title(original, title or original.note)}?"
        text = render("posts/known_issue", title=title, original=original, links=Links.for_issue(finding.repo)).strip()
        if finding.repo != access.writable:
            notice = open_issue_there(finding, "Open a known-issue notice yourself", f"Known issue: {title}", text)
            return Offer(question, [notice])
        post_notice = Option(
            effect="write",
            name="Open a known-issue notice",
            detail="I open an Issue that a search will find, with this text",
            quote=text,
            done="I opened the notice",
            assigns_nobody=True,
            actions=[Action(verb="open_issue", repo=finding.repo, title=headline(f"Known issue: {title}"), body=text)],
        )
        return Offer(question, [post_notice, reopen_it(original, "a search will then find the report itself")])

    def why_settled(self, decision: Decision, world: World) -> str:
        reports = cited_threads(decision.finding, world)
        return "" if reports and reports[0].closed else "The original report is open again"

    def detail(self, finding: Finding) -> str:
        return f"{count(len(finding.anchors), 'report')} so far."

    def quotations(self, finding: Finding, world: World) -> list[Quotation]:
        main = world.thread(finding.evidence[0].subject)
        return [Quotation("The last word before it was closed", _last_word(main) if main else "")]


class RecurringTrouble(Rule):
    name = "recurring"
    line = Line(RECURRING)
    question = _PostANotice()
    matter = Matter(is_opinion=True, words=lambda finding: TroubleFacts.of(finding).title or finding.summary)
    feedback_kinds = (FeedbackKind("recurring", "known-issue notices"),)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        recent = fair_share_of_newest(given.issues_of_last(_SHOWN_FOR))
        for reports in troubles(given.world, recent, TROUBLE_SPAN, given.settings.rules.recurring_people):
            given.look_again_at(reports[-1].opened.at + _SHOWN_FOR)
            yield self._finding(given, reports)

    def _finding(self, given: RuleInput, reports: list[Thread]) -> Finding:
        main = most_central(given.world, reports)
        others = [thread for thread in reversed(reports) if thread is not main]
        facts = TroubleFacts(title=short_title(main), cost=cost_of(reports) or "")
        finding = Finding(
            id=self.finding_id(reports[0].subject),
            rule=self.name,
            thread="librarian",
            repo=main.repo,
            summary=_summary(given, reports, main, others),
            reason="reports that were called duplicates, or whose titles and text agree",
            importance=PRESSING if len(reports) >= _MANY else NOTABLE,
            anchors=[f"{thread.subject}:recurring" for thread in reports],
            evidence=[given.world.cite_thread(thread) for thread in [main, *others[:_MOST_OTHERS_CITED]]],
            since=reports[0].opened.at,
            facts=facts.as_stored(),
        )
        duplicates = _recent_duplicates(given, main)
        draws_duplicates = len(reporters(duplicates)) >= given.settings.rules.recurring_people
        # People search open issues only, so a closed original keeps drawing duplicates. That is worth a question.
        if draws_duplicates and all(thread.closed for thread in reports):
            finding.ask = True
            finding.reason = f"{count(len(duplicates), 'comment')} that call a report its duplicate"
            finding.importance = GRAVE if len(duplicates) >= _MANY else SEVERE
        return finding


def lasting_trouble(finding: Finding) -> str:
    """Returns the title under which the memory should keep a finding as a recurring trouble, if it should."""
    if finding.rule != RecurringTrouble.name:
        return ""
    facts = TroubleFacts.of(finding)
    return facts.title if facts.cost else ""


def _recent_duplicates(given: RuleInput, original: Thread) -> list[Thread]:
    duplicates = [thread for thread in given.world.duplicates_of(original) if not thread.opened.background]
    return [thread for thread in duplicates if given.is_within(thread.opened.at, _DUPLICATES_WINDOW)]


def _summary(given: RuleInput, reports: list[Thread], main: Thread, others: list[Thread]) -> str:
    lead = sentence(f"{given.label(main)} {short_title(main)}")
    people = count(len(reporters(reports)), "person", "people")
    period = span(reports[-1].opened.at - reports[0].opened.at)
    still_open = [thread for thread in reports if not thread.closed]
    state = f"{len(still_open)} still open" if still_open else "All are closed"
    return f"{lead} Reported by {people} in {period}, also as {given.labels(others)}. {state}"


def _last_word(thread: Thread) -> str:
    """Returns what the reporter or a maintainer said last before the issue was closed, which is often the remedy."""
    closed_at = (thread.last_state or thread.opened).at
    comments = [each for each in thread.comments if each.by_maintainer or each.actor == thread.opened.actor]
    before_closing = [comment for comment in comments if comment.at <= closed_at]
    return shorten(before_closing[-1].excerpt, 300) if before_closing else ""
