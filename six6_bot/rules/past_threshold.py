"""The rule `threshold`: a number that one of the owner's commands prints is past its limit."""

from collections.abc import Iterator

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.parts import Line, Log
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import BROKEN
from six6_bot.text.excerpt import shorten


class PastThreshold(Rule):
    name = "threshold"
    line = Line(BROKEN)
    log = Log(ended="No longer so")

    def find(self, given: RuleInput) -> Iterator[Finding]:
        command_names = {command.name for command in given.settings.senses.commands}
        for output in given.world.journal.latest("output"):
            if output.title in command_names and output.state == "over":
                yield Finding(
                    id=self.finding_id(output.subject),
                    rule=self.name,
                    thread="watcher",
                    summary=f"{output.title} is past its threshold: {shorten(output.excerpt, 200)}",
                    reason=f"the {output.repo}",
                    importance=SEVERE,
                    anchors=[output.subject],
                    evidence=[given.world.cite(output)],
                    since=output.at,
                )
