"""The rule `branch`: a branch with unmerged work has had no commit for a month.

It is shown for 14 days, and needs a clone with its history.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import MINOR
from six6_bot.rules.parts import Line
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import UNFINISHED

_SHOWN_FOR = timedelta(days=14)
"""Counted from when it was noticed. A branch that is still there after that was probably left on purpose."""
_MOST_SHOWN = 3


class IdleBranch(Rule):
    name = "branch"
    line = Line(UNFINISHED, "Finish it, or delete it.")

    def find(self, given: RuleInput) -> Iterator[Finding]:
        idle = [branch for branch in given.world.journal.latest("branch") if branch.state == "open"]
        for branch in [branch for branch in idle if given.is_within(branch.at, _SHOWN_FOR)][-_MOST_SHOWN:]:
            last_commit_at = datetime.fromisoformat(str(branch.facts["last_commit_at"]))
            last_commit = f'Its last commit, "{branch.excerpt}", is of {given.day(last_commit_at)}'
            yield Finding(
                id=self.finding_id(branch.subject),
                rule=self.name,
                thread="librarian",
                repo=branch.repo,
                summary=f"The branch {branch.title} is not merged. {last_commit}",
                reason="a month without a commit",
                importance=MINOR,
                anchors=[branch.subject],
                evidence=[given.world.cite(branch, branch.excerpt)],
                since=last_commit_at,
            )
