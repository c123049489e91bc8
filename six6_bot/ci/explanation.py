"""Gathers what the question about red CI shows: the failed jobs, the commits since the last green run, and the past.

The result is kept with the finding, and is all that the question is written from.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from six6_bot.ci import news
from six6_bot.ci.flakes import rate_in_words
from six6_bot.ci.history import CommitRange, FailedJob, Failure, Run, Streak, WorkflowHistory, workflow_histories
from six6_bot.protocol.base import Record
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence
from six6_bot.threads.world import World

_MOST_FAILURES_SHOWN = 3


class Link(Record):
    text: str
    url: str


class SeenBefore(Record):
    runs: int
    """In how many earlier runs the same failure was read."""
    last: Link
    """The day and the job of the last of them."""
    passed_unchanged: bool = False
    """Whether that very commit passed afterwards."""
    green_again: Link | None = None
    """Otherwise, the commit with which the workflow passed again, and that run."""


class Decided(Record):
    decision: str
    """Its id."""
    day: str
    issue: Link
    outcome: str


class JobFailure(Failure):
    """One failure, with the jobs that ended in it."""

    jobs: list[Link]
    outlived_a_commit: bool
    """Whether the streak began with the same failure, on another commit."""
    first_failure: Link | None
    """The headline and the job of the streak's first failure, if that was a different one."""
    flake_rate: str
    """In words, if the job is flaky."""
    seen: SeenBefore | None
    decided: Decided | None

    @property
    def may_pass_by_itself(self) -> bool:
        """Whether it has not outlived a commit, or once went away with nothing changed."""
        return not self.outlived_a_commit or (self.seen is not None and self.seen.passed_unchanged)


class ListedCommit(Record):
    link: Link
    author: str
    subject: str
    failed_first: bool


class Changes(Record):
    """The commits since the last green run."""

    green: Link
    """That run, and its day."""
    commits: list[ListedCommit]
    """The oldest of them."""
    total: int
    url: str


class Explanation(Record):
    failures: list[JobFailure] = []
    other_jobs: int = 0
    """How many more jobs have failed."""
    changes: Changes | None = None


class _RedJob(NamedTuple):
    """A job of a workflow's latest failure."""

    history: WorkflowHistory
    job: FailedJob


@dataclass(frozen=True)
class Explainer:
    world: World
    decisions: list[Decision]
    day: Callable[[datetime], str]

    def explain(self, red: list[WorkflowHistory]) -> tuple[Explanation, list[Evidence]]:
        """Explains workflows that broke together, and returns the evidence too. What was not read is left out."""
        groups = _by_failure(red)[:_MOST_FAILURES_SHOWN]
        explanation = Explanation(
            failures=[self._failure(group, names_workflows=len(red) > 1) for group in groups],
            other_jobs=max(0, sum(history.streak.latest.failed_jobs for history in red) - sum(map(len, groups))),
        )
        evidence = [self._cite(*group[0]) for group in groups]
        ranges = [(history, history.streak.commits) for history in red if history.streak.commits]
        if ranges:
            history, narrowest = min(ranges, key=lambda pair: pair[1].total)
            explanation.changes = self._changes(narrowest, red[0].streak.first)
            if narrowest.total:
                signal = news.of_commits(history, narrowest)
                evidence.append(news.cite(self.world, signal, "the commits since the last green run"))
        return explanation, evidence

    def _cite(self, history: WorkflowHistory, job: FailedJob) -> Evidence:
        where = f'failed at "{job.step}"' if job.step else "failed"
        note = f"{where}: {job.headline}" if job.headline else where
        return news.cite(self.world, news.of_job(history, history.streak.latest, job), note)

    def _failure(self, group: list[_RedJob], *, names_workflows: bool) -> JobFailure:
        history, job = group[0]
        first = history.streak.first
        first_fingerprints = {each.fingerprint for each in first.jobs} - {""}
        began_otherwise = job.fingerprint and first_fingerprints and job.fingerprint not in first_fingerprints
        flaky = history.flaky
        return JobFailure(
            jobs=[_link(*each, names_workflow=names_workflows) for each in group],
            **job.model_dump(include=set(Failure.model_fields)),
            outlived_a_commit=job.fingerprint in first_fingerprints and first.commit != history.streak.latest.commit,
            first_failure=_first_failure(first, job) if began_otherwise else None,
            flake_rate=rate_in_words(flaky, job.name, self.day) if flaky and job.name in flaky.by_job() else "",
            seen=self._seen_before(history.repo, job.fingerprint) if job.fingerprint else None,
            decided=self._decided(history, job.fingerprint) if job.fingerprint else None,
        )

    def _changes(self, commits: CommitRange, first_failure: Run) -> Changes:
        repository_url = first_failure.url.partition("/actions/")[0]
        listed = [
            ListedCommit(
                link=Link(text=commit.sha[:7], url=f"{repository_url}/commit/{commit.sha}"),
                author=commit.author,
                subject=commit.subject,
                failed_first=commit.sha == first_failure.commit,
            )
            for commit in commits.oldest
        ]
        green = Link(text=self.day(commits.green.at), url=commits.green.url)
        return Changes(green=green, commits=listed, total=commits.total, url=commits.url)

    def _seen_before(self, repo: str, fingerprint: str) -> SeenBefore | None:
        """Returns when a job of the repository last had this failure in a streak that is over, and how that ended."""
        same: list[tuple[WorkflowHistory, Streak, Run, FailedJob]] = []
        for history in workflow_histories(self.world.store):
            for streak in history.past if history.repo == repo else []:
                jobs = [(run, job) for run in streak.failures for job in run.jobs]
                same += [(history, streak, run, job) for run, job in jobs if job.fingerprint == fingerprint]
        if not same:
            return None
        runs = len({run.id for _, _, run, _ in same})
        history, streak, run, job = max(same, key=lambda found: found[2].at)
        seen = SeenBefore(runs=runs, last=Link(text=self.day(run.at), url=job.url))
        fix = streak.fix
        if fix and fix.commit == run.commit == streak.latest.commit:
            seen.passed_unchanged = True
        elif fix:
            commit = f'{fix.commit[:7]} "{fix.title}"' if fix.title != history.name else fix.commit[:7]
            seen.green_again = Link(text=commit, url=fix.url)
        return seen

    def _decided(self, history: WorkflowHistory, fingerprint: str) -> Decided | None:
        """Returns what became of the last question that showed this failure. One with an answer comes first."""
        anchor = history.id_of(history.streak.first)
        ended = [decision for decision in self.decisions if decision.issue_number and not decision.pending]
        earlier = [each for each in ended if each.finding.repo == history.repo and anchor not in each.finding.anchors]
        asked = [decision for decision in earlier if fingerprint in _fingerprints_shown(decision)]
        if not asked:
            return None
        decision = max(asked, key=lambda each: (each.answer is not None, each.raised_at))
        return Decided(
            decision=decision.id,
            day=self.day(decision.settled_at or decision.raised_at),
            issue=Link(text=f"#{decision.issue_number}", url=decision.url),
            outcome=decision.outcome,
        )


def _by_failure(red: list[WorkflowHistory]) -> list[list[_RedJob]]:
    """Groups the latest failed jobs by their failure. Those whose log was read come first."""
    groups = defaultdict(list)
    for history in red:
        for job in history.streak.latest.jobs:
            groups[job.step, job.fingerprint].append(_RedJob(history, job))
    return sorted(groups.values(), key=lambda group: not group[0].job.lines)


def _link(history: WorkflowHistory, job: FailedJob, *, names_workflow: bool) -> Link:
    return Link(text=f"{history.name} / {job.name}" if names_workflow else job.name, url=job.url)


def _first_failure(first: Run, latest_job: FailedJob) -> Link:
    """Returns how the streak began, in the same job if that failed then too."""
    job = next((job for job in first.jobs if job.name == latest_job.name), first.jobs[0])
    return Link(text=job.headline, url=job.url)


def _fingerprints_shown(decision: Decision) -> set[str]:
    explanation = Explanation.model_validate(decision.finding.facts.get("explanation", {}))
    return {failure.fingerprint for failure in explanation.failures}
