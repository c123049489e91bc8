"""The rule `revert`: a commit was taken back in the last few days."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import ROUTINE
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput

_SHOWN_FOR = timedelta(days=3)


class Revert(Rule):
    name = "revert"

    def find(self, given: RuleInput) -> Iterator[Finding]:
        for revert in given.world.journal.latest("revert"):
            if given.is_within(revert.at, _SHOWN_FOR):
                yield Finding(
                    id=self.finding_id(revert.subject),
                    rule=self.name,
                    thread="watcher",
                    repo=revert.repo,
                    summary=f"{given.world.label(revert)} {revert.title}",
                    reason="the commit is a revert",
                    importance=ROUTINE,
                    anchors=[revert.subject],
                    evidence=[given.world.cite(revert)],
                    since=revert.at,
                )
