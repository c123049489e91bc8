"""The Oracle's rules: what has a date, and is not ready for it."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.modules.tick.scene import RuleFunction, Scene, finding_id
from six6_bot.protocol.findings import Finding
from six6_bot.text.phrases import count, day

_OVERDUE_NEWS = timedelta(days=30)
"""A date that has been ignored for this long was never meant, or is the day on which the note was written."""


def milestones_at_risk(scene: Scene) -> Iterator[Finding]:
    notice = scene.settings.rules.milestone_notice
    for milestone in scene.world.latest("milestone"):
        due, left, done = milestone.due, int(milestone.facts["open"]), int(milestone.facts["closed"])
        if milestone.state != "open" or not due or not left:
            continue
        if scene.reached(due - notice) and scene.within(due, _OVERDUE_NEWS):
            # GitHub stores the day that was picked as a time on that day in UTC.
            late = scene.reached(due + timedelta(days=1))
            yield Finding(
                id=finding_id("milestone", milestone.subject),
                rule="milestone",
                thread="oracle",
                repo=milestone.repo,
                summary=f"Milestone {milestone.title}{scene.where(milestone.repo)} {'was' if late else 'is'} due on "
                f"{day(due)}, with {left} of {count(left + done, 'issue')} still open",
                reason="the milestone's date and its open issues",
                importance=6 if late or left > done else 4,
                anchors=[milestone.subject],
                evidence=[scene.world.cite(milestone, milestone.excerpt)],
                since=due - notice,
                due=due,
            )


def dated_todos(scene: Scene) -> Iterator[Finding]:
    notice = scene.settings.rules.todo_notice
    for todo in scene.world.latest("todo"):
        due = todo.due
        if todo.state == "open" and due and scene.reached(due - notice) and scene.within(due, _OVERDUE_NEWS):
            yield Finding(
                id=finding_id("todo", todo.subject),
                rule="todo",
                thread="oracle",
                repo=todo.repo,
                summary=f"{scene.world.label(todo)} {todo.title}",
                reason="a dated note in the code",
                importance=4,
                anchors=[todo.subject],
                evidence=[scene.world.cite(todo)],
                since=due - notice,
                due=due,
            )


RULES: list[RuleFunction] = [milestones_at_risk, dated_todos]
