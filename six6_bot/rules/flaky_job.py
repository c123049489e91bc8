"""The rule `flaky`: a job has failed and then passed on one commit. It raises no question."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.ci.flakes import FlakeRate, flake_rates
from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import NOTABLE, ROUTINE
from six6_bot.rules.parts import (
    Line,
)
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import RECURRING, STIRRING, SectionKind
from six6_bot.text.phrases import count

_SHOWN_FOR = timedelta(days=14)
_MOST_RUNS_CITED = 3


class _FlakyLine(Line):
    def section_of(self, finding: Finding) -> SectionKind:
        return RECURRING if len(finding.evidence) > 1 else STIRRING


class FlakyJob(Rule):
    name = "flaky"
    line = _FlakyLine(STIRRING)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields one finding for each workflow, since one outage can fail every job of a matrix."""
        for subject, rates in flake_rates(given.world).items():
            recent = [rate for rate in rates if given.is_within(rate.flakes[-1].at, _SHOWN_FOR)]
            if not recent:
                continue
            worst, *others = recent
            latest = worst.flakes[-1]
            workflow = f"{latest.facts.get('workflow', 'CI')}{given.in_repo(latest.repo)}"
            summary = f'The job "{worst.job}" of {workflow} is flaky: {rate_in_words(given, worst)}'
            if others:
                summary += f". {count(len(others), 'other job')} flaked too"
            yield Finding(
                id=self.finding_id(subject),
                rule=self.name,
                thread="librarian",
                repo=latest.repo,
                summary=summary,
                reason="a job failed and then passed with nothing changed",
                importance=NOTABLE if len(worst.flakes) > 1 else ROUTINE,
                anchors=[f"{subject}:flaky"],
                topics=[subject],
                evidence=[given.world.cite(flake) for flake in reversed(worst.flakes[-_MOST_RUNS_CITED:])],
                since=worst.flakes[0].at,
            )


def rate_in_words(given: RuleInput, rate: FlakeRate) -> str:
    """The days are named, since runs that pass later leave no trace and would make "so far" untrue."""
    first_day = given.day(rate.counted_from)
    last_day = given.day(rate.counted_to)
    days = f"on {last_day}" if first_day == last_day else f"from {first_day} to {last_day}"
    share = f"{len(rate.flakes)} of {count(rate.runs, 'run')} ({rate.percent}%)"
    return f"it failed and then passed on the same commit in {share} {days}"
