"""The rule `reminder`: a reminder, a date in a note or a fact, or a promise is due."""

from collections.abc import Iterator

from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.reminders import Reminder
from six6_bot.rules.importance import PRESSING, SEVERE
from six6_bot.rules.parts import Line, Log, Matter
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import COMING
from six6_bot.text import phrases
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.world import World


class _LogWithoutText(Log):
    def news(self, finding: Finding) -> Thought:
        return Thought.about(finding, f"In the brief: {finding.id}").as_bookkeeping()


class DueReminder(Rule):
    name = "reminder"
    line = Line(COMING)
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
            yield Finding(
                id=reminder.id,
                rule=self.name,
                thread="oracle",
                summary=f"{when}: {reminder.text.rstrip('.')} ({_origin(given, reminder)})",
                reason="its day has come",
                importance=SEVERE if reminder.kind in ("asked", "routine") else PRESSING,
                anchors=[reminder.id],
                evidence=[reminder.source] if reminder.source else [],
                since=reminder.shown_from,
                due=reminder.due,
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
