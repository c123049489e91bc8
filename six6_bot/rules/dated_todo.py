"""The rule `todo`: a TODO in the code names a date, as `YYYY-MM-DD`, that is near or past.

FIXME, XXX and HACK count too. It is shown from `rules.todo_notice` before the date until 30 days after.
"""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import ROUTINE
from six6_bot.rules.parts import Line
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import COMING, BriefClock
from six6_bot.text.phrases import span

_SHOWN_OVERDUE_FOR = timedelta(days=30)
"""How long an overdue TODO stays in the brief. An older date is often just the day on which it was written."""


class _Countdown(Line):
    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        if finding.due is None or not clock.gives_ages:
            return []
        today = clock.local_date(clock.now)
        due = clock.local_date(finding.due)
        if due > today:
            return [f"in {span(due - today)}"]
        if due < today:
            return [f"{span(today - due)} ago"]
        return ["today"]


class DatedTodo(Rule):
    name = "todo"
    line = _Countdown(COMING)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        lead_time = given.settings.rules.todo_notice
        for todo in given.world.journal.latest("todo"):
            if todo.state != "open" or todo.due is None:
                continue
            if given.has_reached(todo.due - lead_time) and given.is_within(todo.due, _SHOWN_OVERDUE_FOR):
                yield Finding(
                    id=self.finding_id(todo.subject),
                    rule=self.name,
                    thread="oracle",
                    repo=todo.repo,
                    summary=f"{given.world.label(todo)} {todo.title}",
                    reason="a dated note in the code",
                    importance=ROUTINE,
                    anchors=[todo.subject],
                    evidence=[given.world.cite(todo)],
                    since=todo.due - lead_time,
                    due=todo.due,
                )
