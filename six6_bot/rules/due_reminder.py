"""The rule `reminder`: a reminder, a date in a note or a fact, or a promise is due."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.reminders import Reminder
from six6_bot.rules.importance import PRESSING, SEVERE
from six6_bot.rules.parts import Facts, Line, Log, Matter
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import COMING, FROM_ROUTINES, WAS_DUE, SectionKind
from six6_bot.store.files import FACTS
from six6_bot.text import phrases
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.world import World


class _DateFacts(Facts):
    is_a_routine: bool = False
    has_passed: bool = False


class _DateLine(Line):
    def section_of(self, finding: Finding) -> SectionKind | None:
        facts = _DateFacts.of(finding)
        if facts.is_a_routine:
            return FROM_ROUTINES
        return WAS_DUE if facts.has_passed else COMING


class _LogWithoutText(Log):
    def has_news(self, old: Finding, new: Finding) -> bool:
        return super().has_news(old, new) or _DateFacts.of(old) != _DateFacts.of(new)

    def news(self, finding: Finding) -> Thought:
        return Thought.about(finding, f"In the brief: {finding.id}").as_bookkeeping()


class DueReminder(Rule):
    name = "reminder"
    line = _DateLine(COMING)
    log = _LogWithoutText()
    matter = Matter(matches_only_itself=True)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        for reminder in given.reminders:
            if reminder.stopped or not given.has_reached(reminder.shown_from):
                continue
            if (reminder.shown_until and given.has_reached(reminder.shown_until)) or _is_kept(reminder, given.world):
                continue
            shown_at = reminder.noticed_at or reminder.due
            when = phrases.day_and_time(reminder.due, shown_at.astimezone(given.settings.zone))
            is_a_routine = reminder.kind == "routine"
            day = reminder.due.astimezone(given.settings.zone).date()
            end_of_day = datetime.combine(day + timedelta(days=1), time(), given.settings.zone)
            has_passed = not is_a_routine and given.has_reached(end_of_day)
            yield Finding(
                id=reminder.id,
                rule=self.name,
                thread="oracle",
                summary=f"{when}: {reminder.text.rstrip('.')} ({_origin(given, reminder)}{_doubt(given, reminder)})",
                reason="its day has come",
                importance=SEVERE if reminder.kind in ("asked", "routine") else PRESSING,
                anchors=[reminder.id],
                evidence=[reminder.source] if reminder.source else [],
                since=reminder.shown_from,
                due=reminder.due,
                facts=_DateFacts(is_a_routine=is_a_routine, has_passed=has_passed).as_stored(),
            )


def _origin(given: RuleInput, reminder: Reminder) -> str:
    if reminder.kind == "fact":
        return "from MEMORY.md"
    if reminder.kind == "routine":
        return "your routine"
    if reminder.source is None:
        return "your reminder"
    day = given.day(reminder.source.at)
    if reminder.kind == "promise":
        return f"promised on {day}, as a model read it"
    return f"your reminder of {day}" if reminder.kind == "asked" else f"your note of {day}"


def _doubt(given: RuleInput, reminder: Reminder) -> str:
    """A contradiction does not say which side is right, so it marks a date and does not hide it."""
    facts = FACTS.view(given.world.store) if reminder.fact else []
    is_contradicted = any(fact.status == "held" and reminder.fact in fact.rests_on for fact in facts)
    return "; in doubt, see the contradiction in MEMORY.md" if is_contradicted else ""


def _is_kept(reminder: Reminder, world: World) -> bool:
    """Says whether a promise's thread has been closed, or whoever made it has said there that it is done."""
    source = reminder.source
    thread = world.thread(source.subject) if source and reminder.kind == "promise" else None
    if source is None or thread is None:
        return False
    if thread.closed and thread.last_state and thread.last_state.at > source.at:
        return True
    later = after(Exchange(thread).posts, source.at)
    return any(post.actor == source.by and post.does(Act.DELIVERS, Act.SOLVED) for post in later)
