"""Gathers what the question about red CI shows: the failed jobs, the commits since the last green run, and the past."""

from collections import defaultdict
from dataclasses import dataclass

from six6_bot.ci.flakes import flake_rates
from six6_bot.ci.workflows import Streak, commit_of, commit_range_of, failed_jobs_of
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import Signal
from six6_bot.rules.ci_facts import Changes, Commit, Explanation, JobFailure, Link
from six6_bot.rules.ci_precedents import decided_on, seen_before
from six6_bot.rules.flaky_job import rate_in_words
from six6_bot.rules.rule_input import RuleInput

_MOST_FAILURES_SHOWN = 3


@dataclass(frozen=True)
class _FailedJob:
    """A job of the latest run of a streak."""

    signal: Signal
    streak: Streak


def explain(given: RuleInput, streaks: list[Streak]) -> tuple[Explanation, list[Evidence]]:
    """Returns the explanation of workflows that broke together, and its evidence. What was not read is left out."""
    jobs = [_FailedJob(job, streak) for streak in streaks for job in failed_jobs_of(streak[-1], given.world)]
    groups = _with_the_same_failure(jobs)[:_MOST_FAILURES_SHOWN]
    failed_by_workflow = {job.signal.subject: _number(job.signal, "failed_jobs") for job in jobs}
    explanation = Explanation(
        failures=[_failure(given, group, names_workflows=len(streaks) > 1) for group in groups],
        other_jobs=max(0, sum(failed_by_workflow.values()) - sum(map(len, groups))),
    )
    evidence = [given.world.cite(group[0].signal, _note(group[0].signal)) for group in groups]
    ranges = [found for streak in streaks if (found := commit_range_of(streak[-1], given.world))]
    if not ranges:
        return explanation, evidence
    narrowest = min(ranges, key=lambda signal: _number(signal, "total"))
    changes = _changes(given, narrowest, streaks[0][0])
    if changes.total:
        evidence.append(given.world.cite(narrowest, "the commits since the last green run"))
    return explanation.model_copy(update={"changes": changes}), evidence


def _with_the_same_failure(jobs: list[_FailedJob]) -> list[list[_FailedJob]]:
    """Groups the jobs by their failure. Those whose log was read come first."""
    groups = defaultdict(list)
    for job in jobs:
        groups[_text(job.signal, "step"), _text(job.signal, "fingerprint")].append(job)
    return sorted(groups.values(), key=lambda group: not group[0].signal.excerpt)


def _failure(given: RuleInput, group: list[_FailedJob], *, names_workflows: bool) -> JobFailure:
    job = group[0].signal
    streak = group[0].streak
    fingerprint = _text(job, "fingerprint")
    first_jobs = failed_jobs_of(streak[0], given.world)
    first_fingerprints = {_text(first, "fingerprint") for first in first_jobs} - {""}
    began_otherwise = bool(fingerprint and first_fingerprints) and fingerprint not in first_fingerprints
    rates = [rate for rate in flake_rates(given.world).get(job.subject, []) if rate.job == job.title]
    return JobFailure(
        jobs=[_link(each, names_workflow=names_workflows) for each in group],
        step=_text(job, "step"),
        was_stopped=job.state != "failure",
        lines=job.excerpt.splitlines(),
        headline=_text(job, "headline"),
        left_out=_number(job, "left_out"),
        fingerprint=fingerprint,
        outlived_a_commit=fingerprint in first_fingerprints and commit_of(streak[0]) != commit_of(streak[-1]),
        first_failure=_first_failure(first_jobs, job) if began_otherwise else None,
        flake_rate=rate_in_words(given, rates[0]) if rates else "",
        seen=seen_before(given, streak, fingerprint),
        decided=decided_on(given, streak, fingerprint),
    )


def _link(job: _FailedJob, *, names_workflow: bool) -> Link:
    name = f"{job.streak[-1].title} / {job.signal.title}" if names_workflow else job.signal.title
    return Link(text=name, url=job.signal.url)


def _first_failure(first_jobs: list[Signal], latest: Signal) -> Link:
    """Returns how the streak began, in the same job if that failed then too."""
    first = next((job for job in first_jobs if job.title == latest.title), first_jobs[0])
    return Link(text=_text(first, "headline"), url=first.url)


def _changes(given: RuleInput, commit_range: Signal, first_failure: Signal) -> Changes:
    repository_url = first_failure.url.partition("/actions/")[0]
    commits = []
    for line in commit_range.excerpt.splitlines():
        sha, _, rest = line.partition("\t")
        author, _, subject = rest.partition("\t")
        link = Link(text=sha[:7], url=f"{repository_url}/commit/{sha}")
        commits.append(Commit(link=link, author=author, subject=subject, failed_first=sha == commit_of(first_failure)))
    green = Link(text=given.day(commit_range.at), url=_text(commit_range, "green_url"))
    return Changes(green=green, commits=commits, total=_number(commit_range, "total"), url=commit_range.url)


def _note(job: Signal) -> str:
    step = _text(job, "step")
    where = f'failed at "{step}"' if step else "failed"
    headline = _text(job, "headline")
    return f"{where}: {headline}" if headline else where


def _text(signal: Signal, fact: str) -> str:
    return str(signal.facts.get(fact, ""))


def _number(signal: Signal, fact: str) -> int:
    value = signal.facts.get(fact)
    return value if isinstance(value, int) else 0
