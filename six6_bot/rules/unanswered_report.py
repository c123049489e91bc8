"""The rule `report`: an outsider's issue has had no reaction from a maintainer.

It asks about a severe one after `questions.report_grace`.

A severe report or a likely duplicate is in the brief at once, and any other after `rules.unanswered_after`,
which counts no weekend.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.rules.importance import MINOR, SEVERE, SLIGHT
from six6_bot.rules.offers import (
    Offer,
    close_as_duplicate,
    comment_on,
    duplicate_notice,
    label_and_title,
    reply_there,
    take_it,
)
from six6_bot.rules.owed import ONE_THREAD, WaitingLog
from six6_bot.rules.parts import NO_LONGER_PRESSING, Facts, FeedbackKind, Line, Question
from six6_bot.rules.quoting import Quotation
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, fair_share
from six6_bot.rules.sections import YOUR_TURN, BriefClock
from six6_bot.rules.working_days import in_working_days
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import sentence
from six6_bot.text.templates import render
from six6_bot.threads.duplicates import living_original
from six6_bot.threads.posts.cues import CRASH, is_no_report
from six6_bot.threads.posts.report_parts import OUTPUT, lacking_in
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.severity import Severity, severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import fix_of
from six6_bot.threads.turns.turn import Reason
from six6_bot.threads.world import World

_EDITED = "The report was edited, and no longer reads as severe"
_OLD_NEWS_AFTER = timedelta(days=30)


class ReportFacts(Facts):
    """These are kept only for a severe report."""

    kind: str = ""
    """What is severe about it, such as "a crash"."""
    missing: list[str] = []
    """The parts that a reply should ask for."""
    has_dead_original: bool = False
    """Whether the issue that it looks like is closed without having fixed it, so that it is no duplicate to close."""


class _ReportLine(Line):
    def next_step(self, finding: Finding) -> str:
        if len(finding.evidence) > 1:
            return "Compare them, and reply."
        return "Reply, or take it." if finding.severe else "Reply, or label it."

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [ReportFacts.of(finding).kind, clock.wait(finding.since)]


class _ReportLog(WaitingLog):
    def news(self, finding: Finding) -> Thought:
        kind = ReportFacts.of(finding).kind or "a report"
        return replace(super().news(finding), text=f"{kind.capitalize()} with no maintainer's reply: {finding.summary}")

    def ending(self, finding: Finding, given: RuleInput) -> Thought | None:
        report = finding.evidence[0]
        thread = given.world.thread(report.subject)
        if not finding.severe or thread is None or not thread.is_handled:
            return None
        state = "is closed" if thread.closed else "is in hand"
        if thread.is_gone:
            state = "was moved or deleted"
        return Thought(f"{report.label} {state}: {thread.title}", [report], "rules", finding.id)


class _WhoTakesIt(Question):
    template = "questions/report"
    facts_type = ReportFacts
    is_about_one_thread = True
    suggests_a_person = True
    offers_investigation = True

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        report = finding.evidence[0]
        question = f"Who takes {label_and_title(report, report.note)}?"
        facts = ReportFacts.of(finding)
        originals = [] if facts.has_dead_original else finding.evidence[1:2]
        lacking = facts.missing
        text = render("posts/holding", lacking=lacking).strip()
        if finding.repo != access.writable:
            options = [reply_there(report, "Reply to it yourself", text)]
            for original in originals:
                name = f"Call it a duplicate of {original.label} yourself"
                options.append(reply_there(report, name, duplicate_notice(original)))
            return Offer(question, options)
        name = "Ask the reporter for what is missing" if lacking else "Tell the reporter that it was seen"
        reply = comment_on(report, name, f"I post this on {report.label}", text)
        closings = [close_as_duplicate(report, original) for original in originals]
        return Offer(question, [take_it(report), reply, *closings])

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current and not current.severe:
            return _EDITED
        if current:
            return NO_LONGER_PRESSING if decision.status == "waiting" and not current.ask else ""
        thread = world.thread(decision.finding.evidence[0].subject)
        if thread and thread.is_gone:
            return "The report was moved or deleted"
        if thread is None or thread.is_handled:
            return "The report has had a maintainer's reaction, or is closed"
        if thread.original:
            return "Its reporter has called it a duplicate"
        if fix := fix_of(thread, world):
            return f"A fix waits in {world.label(fix.opened)}"
        return "" if severity_of(thread) else _EDITED  # If it is still severe, a flood has only crowded it out.

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [ReportFacts.of(finding).kind, f"{clock.age(finding.since)} without a reply"]

    def quotations(self, finding: Finding, world: World) -> list[Quotation]:
        report = world.thread(finding.evidence[0].subject) if finding.severe else None
        opening = shorten(report.opened.excerpt, 300) if report else ""
        blame = report.blame.blame if report and report.blame else ""
        return [Quotation("The report begins", opening), Quotation("On the cause", blame)]


class UnansweredReport(Rule):
    name = "report"
    needs_every_comment = True
    line = _ReportLine(YOUR_TURN)
    log = _ReportLog()
    question = _WhoTakesIt()
    matter = ONE_THREAD
    feedback_kinds = (FeedbackKind("report", "dropped reports"),)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields a severe report and a likely duplicate at once, and any other report after a few days."""
        waiting = [thread for thread in given.threads_owed_for(Reason.NO_RESPONSE) if thread.is_issue]
        severe = [thread for thread in waiting if severity_of(thread)]
        ordinary = [thread for thread in waiting if not severity_of(thread)]
        # In a flood the oldest severe reports stay, since they may have a question open, and the newest ordinary ones.
        weighed = fair_share(severe) + fair_share(ordinary[::-1])
        for thread in sorted(weighed, key=lambda thread: thread.opened.at):
            severity = severity_of(thread)
            look_alike = given.world.look_alike(thread)
            if severity or look_alike:
                yield self._finding(given, thread, severity, look_alike)
            elif given.has_waited(thread.opened.at, in_working_days(given.settings.rules.unanswered_after)):
                yield thread.remembered(self.name, partial(self._finding, given, thread, None, None)).model_copy()

    def _finding(
        self, given: RuleInput, thread: Thread, severity: Severity | None, look_alike: Thread | None
    ) -> Finding:
        commenters = {comment.actor for comment in thread.comments} - {thread.opened.actor}
        finding = Finding(
            id=self.finding_id(thread.subject),
            rule=self.name,
            thread="librarian",
            repo=thread.repo,
            summary=_summary(given, thread, look_alike, len(commenters)),
            reason="no maintainer's reaction",
            importance=SLIGHT if is_no_report(thread.title) and not look_alike else MINOR,
            anchors=[thread.subject],
            evidence=[given.world.cite_thread(cited) for cited in (thread, look_alike) if cited],
            since=thread.opened.at,
        )
        if severity:
            finding.severe = True
            finding.quote = severity.unsure_words
            finding.thread = "watcher"
            finding.importance = SEVERE + 1 if look_alike else SEVERE
            finding.reason = f"{severity.reason}, and no maintainer's reaction"
            is_dead = look_alike is not None and living_original(given.world, thread) is None
            facts = ReportFacts(kind=severity.kind, missing=_missing_parts(thread, severity), has_dead_original=is_dead)
            finding.facts = facts.as_stored()
            grace_ends = thread.opened.at + given.settings.questions.report_grace
            finding.ask = not thread.opened.background and given.has_reached(grace_ends)
        if len(commenters if severity else commenters & _also_affected(thread)) > 1:
            finding.importance += 1
        # Who labelled an old report is not known, but it was most likely a maintainer.
        is_triaged = severity and severity.is_labelled and thread.opened.background
        if is_triaged and given.has_reached([thread.opened, *thread.comments][-1].at + _OLD_NEWS_AFTER):
            finding.importance = SLIGHT
        return finding


def _missing_parts(thread: Thread, severity: Severity) -> list[str]:
    lacking = set(thread.opened.lacks)
    if severity.kind != CRASH or any(event.fatal for event in thread.events):
        lacking.discard(OUTPUT)
    for comment in thread.comments:
        if comment.actor == thread.opened.actor:
            lacking &= set(lacking_in(comment.excerpt))
    return sorted(lacking)


def _also_affected(thread: Thread) -> set[str]:
    """Returns those who have the trouble too or ask for news, as opposed to those who help."""
    return {comment.actor for comment in thread.comments if comment.does(Act.CONFIRMS, Act.PERSISTS, Act.REMINDS)}


def _summary(given: RuleInput, thread: Thread, look_alike: Thread | None, commenters: int) -> str:
    parts = [f"{given.name(thread)} has had no reply from a maintainer"]
    if look_alike:
        closed = "closed " if look_alike.closed else ""
        parts.append(f"Looks like {closed}{given.label(look_alike)}")
        if earlier_answer := _earlier_answer(given, look_alike.subject):
            parts.append(earlier_answer)
    if commenters > 1:
        parts.append(f"{commenters} others have commented")
    *leading, last = parts
    return " ".join([*map(sentence, leading), last])


def _earlier_answer(given: RuleInput, subject: str) -> str:
    """Returns a sentence on the latest decision about this issue, if there was one."""
    for decision in reversed(given.decisions):
        if decision.answer and any(evidence.subject == subject for evidence in decision.finding.evidence):
            return f"Decided on {given.day(decision.answer.at)}: {decision.outcome}"
    return ""
