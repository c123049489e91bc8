"""The rule `flaky`: a job has failed and then passed on one commit. It raises no question."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.ci import news
from six6_bot.ci.flakes import rate_in_words
from six6_bot.ci.history import workflow_histories
from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import NOTABLE, ROUTINE
from six6_bot.rules.parts import Line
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
        for history in workflow_histories(given.world.store):
            if history.flaky is None:
                continue
            recent = [each for each in history.flaky.by_job().values() if given.is_within(each[-1].at, _SHOWN_FOR)]
            if not recent:
                continue
            flakes, *others = recent
            job = flakes[0].job
            workflow = f"{history.name}{given.in_repo(history.repo)}"
            summary = f'The job "{job}" of {workflow} is flaky: {rate_in_words(history.flaky, job, given.day)}'
            if others:
                summary += f". {count(len(others), 'other job')} flaked too"
            cited = reversed(flakes[-_MOST_RUNS_CITED:])
            yield Finding(
                id=self.finding_id(history.subject),
                rule=self.name,
                thread="librarian",
                repo=history.repo,
                summary=summary,
                reason="a job failed and then passed with nothing changed",
                importance=NOTABLE if len(flakes) > 1 else ROUTINE,
                anchors=[f"{history.subject}:flaky"],
                topics=[history.subject],
                evidence=[news.cite(given.world, news.of_flake(history, flake)) for flake in cited],
                since=flakes[0].at,
            )
