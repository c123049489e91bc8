"""The rule `event`: an entry in one of the owner's calendars is near, or under way."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import ROUTINE
from six6_bot.rules.parts import Line
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import COMING


class UpcomingEvent(Rule):
    name = "event"
    line = Line(COMING)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields the entries of the calendars that are still in the settings. The sense reads only those near."""
        calendars = {(source.key, f"calendar {source.title}") for source in given.settings.senses.calendars}
        for event in given.world.journal.latest("event"):
            if event.due is None or event.state != "open" or (event.facts["source"], event.repo) not in calendars:
                continue
            end = datetime.fromisoformat(str(event.facts["ends"]))
            if given.has_reached(end):
                continue
            yield Finding(
                id=self.finding_id(event.subject),
                rule=self.name,
                thread="oracle",
                summary=f"{event.title}, {_when(given, event.due, end, all_day=bool(event.facts['all_day']))}",
                reason=f"an entry of the {event.repo}",
                importance=ROUTINE,
                anchors=[event.subject],
                evidence=[given.world.cite(event)],
                since=event.at,
                due=event.due,
            )


def _when(given: RuleInput, start: datetime, end: datetime, *, all_day: bool) -> str:
    """Writes an entry's time, as in "Monday 2 March at 09:00, until 4 March"."""
    first_second = start.astimezone(given.settings.zone)
    last_second = (end - timedelta(seconds=1)).astimezone(given.settings.zone)
    text = f"{first_second:%A} {given.day(first_second)}"
    if not all_day:
        text += f" at {first_second:%H:%M}"
    if last_second - first_second >= timedelta(days=1):
        text += f", until {given.day(last_second)}"
    return text
