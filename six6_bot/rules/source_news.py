"""The rule `news`: a command's output has changed, a feed has a new entry, or another agent has seen something."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.rules.importance import MINOR, ROUTINE
from six6_bot.rules.parts import Line
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import FROM_SOURCES
from six6_bot.text.excerpt import shorten

_SHOWN_FOR = timedelta(days=2)


class SourceNews(Rule):
    name = "news"
    line = Line(FROM_SOURCES)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        journal = given.world.journal
        command_names = {command.name for command in given.settings.senses.commands}
        for history in journal.histories("output"):
            name = history[-1].title
            changes = [output for output in reversed(history) if output.state == "changed"]
            if name in command_names and (changes := [output for output in changes if _is_new(given, output)]):
                new_lines = shorten("; ".join(output.excerpt for output in changes), 300)
                yield self._finding(given, changes[0], f"{name} has changed: {new_lines}", ROUTINE)
        feed_keys = {source.key for source in given.settings.senses.feeds}
        for post in journal.latest("post"):
            if post.facts["source"] in feed_keys and _is_new(given, post):
                yield self._finding(given, post, f"{post.actor}: {post.title}", MINOR)
        for observation in journal.latest("observation"):
            if _is_new(given, observation):
                text = shorten(observation.excerpt or observation.title, 200)
                yield self._finding(given, observation, f"The {observation.actor} says: {text}", ROUTINE)

    def _finding(self, given: RuleInput, signal: Signal, summary: str, importance: int) -> Finding:
        return Finding(
            id=self.finding_id(signal.subject),
            rule=self.name,
            thread="watcher",
            summary=summary,
            reason=f"the {signal.repo}",
            importance=importance,
            anchors=[signal.subject],
            evidence=[given.world.cite(signal)],
            since=signal.at,
        )


def _is_new(given: RuleInput, signal: Signal) -> bool:
    return not signal.background and given.is_within(signal.at, _SHOWN_FOR)
