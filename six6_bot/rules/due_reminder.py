"""The rule `reminder`: a reminder, a date in a note or a fact, or a promise is due."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.project.exchange import Exchange, after, does
from six6_bot.project.world import World
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.reminders import Reminder
from six6_bot.protocol.signals import NOTE
from six6_bot.rules.importance import PRESSING, SEVERE
from six6_bot.rules.rule import Facts, Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import COMING
from six6_bot.text import dates, phrases
from six6_bot.text.speech import Act
from six6_bot.text.wording import is_denial, key_terms

_NOTICE = timedelta(days=1)
"""How early a date that nobody set as a reminder is shown, so that there is time to meet it."""
_FEWEST_SHARED_TERMS = 2
_SHOWN_FOR = {
    "asked": timedelta(days=7),
    "promise": timedelta(days=7),
    "note": timedelta(days=3),
    "fact": timedelta(days=3),
}


class DueReminder(Rule[Facts]):
    name = "reminder"
    section = COMING
    matches_only_itself = True

    def find(self, given: RuleInput) -> Iterator[Finding]:
        for reminder in given.reminders:
            was_asked = reminder.kind == "asked"
            since = reminder.due if was_asked else reminder.due - _NOTICE
            is_shown = given.has_reached(since) and given.is_within(reminder.due, _SHOWN_FOR[reminder.kind])
            if not is_shown or _is_kept(reminder, given.world) or _is_noted_as_done(reminder, given.world):
                continue
            when = phrases.day_and_time(reminder.due.astimezone(given.settings.zone))
            yield Finding(
                id=reminder.id,
                rule=self.name,
                thread="oracle",
                summary=f"{when}: {reminder.text.rstrip('.')} ({_origin(given, reminder)})",
                reason="its day has come",
                importance=SEVERE if was_asked else PRESSING,
                anchors=[reminder.id],
                evidence=[reminder.source] if reminder.source else [],
                since=since,
                due=reminder.due,
            )

    def news_line(self, finding: Finding) -> str:
        return f"In the brief: {finding.id}"

    def is_news_bookkeeping(self, finding: Finding) -> bool:
        return True


def _origin(given: RuleInput, reminder: Reminder) -> str:
    if reminder.kind == "fact":
        return "from MEMORY.md"
    if reminder.source is None:
        return "your reminder"
    day = given.day(reminder.source.at)
    if reminder.kind == "promise":
        return f"promised on {day}, as a model read it"
    return f"your reminder of {day}" if reminder.kind == "asked" else f"your note of {day}"


def _is_kept(reminder: Reminder, world: World) -> bool:
    """Says whether a promise's thread has been closed, or whoever made it has said there that it is done."""
    source = reminder.source
    item = world.item(source.subject) if source and reminder.kind == "promise" else None
    if source is None or item is None or item.opening is None:
        return False
    if item.closed and item.last_state and item.last_state.at > source.at:
        return True
    later = after(Exchange(item).posts, source.at)
    return any(post.actor == source.by and does(post, Act.DELIVERS, Act.SOLVED) for post in later)


def _is_noted_as_done(reminder: Reminder, world: World) -> bool:
    """Says whether a later note tells of the same thing as done. A reminder that was asked for comes all the same."""
    source = reminder.source
    if source is None or not source.is_note or reminder.kind == "asked":
        return False
    subject = key_terms(reminder.text)
    later = [note.excerpt for note in world.latest(NOTE) if note.at > source.at]
    about_it = [text for text in later if len(key_terms(text) & subject) >= _FEWEST_SHARED_TERMS]
    return any(dates.looks_back(text) and not is_denial(text) for text in about_it)
