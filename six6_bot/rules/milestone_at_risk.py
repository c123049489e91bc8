"""The rule `milestone`: a milestone's date is near or past, and it still has open issues.

It is shown from `rules.milestone_notice` before the date until 30 days after.
"""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import PRESSING, ROUTINE
from six6_bot.rules.parts import Line
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import COMING
from six6_bot.text.phrases import count, day

_SHOWN_OVERDUE_FOR = timedelta(days=30)
"""How long an overdue milestone stays in the brief. After that, its date was probably never a real deadline."""


class MilestoneAtRisk(Rule):
    name = "milestone"
    line = Line(COMING)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        lead_time = given.settings.rules.milestone_notice
        for milestone in given.world.journal.latest("milestone"):
            due = milestone.due
            if milestone.state != "open" or due is None or not (open_issues := int(milestone.facts["open"])):
                continue
            if not given.has_reached(due - lead_time) or not given.is_within(due, _SHOWN_OVERDUE_FOR):
                continue
            closed_issues = int(milestone.facts["closed"])
            # GitHub stores the day that was picked as a time on that day in UTC.
            is_late = given.has_reached(due + timedelta(days=1))
            name = f"Milestone {milestone.title}{given.in_repo(milestone.repo)}"
            progress = f"{open_issues} of {count(open_issues + closed_issues, 'issue')} still open"
            yield Finding(
                id=self.finding_id(milestone.subject),
                rule=self.name,
                thread="oracle",
                repo=milestone.repo,
                summary=f"{name} {'was' if is_late else 'is'} due on {day(due)}, with {progress}",
                reason="the milestone's date and its open issues",
                importance=PRESSING if is_late or open_issues > closed_issues else ROUTINE,
                anchors=[milestone.subject],
                evidence=[given.world.cite(milestone, milestone.excerpt)],
                since=due - lead_time,
                due=due,
            )
