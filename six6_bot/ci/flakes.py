"""Finds the jobs that failed and then passed on one commit.

GitHub lists only a run's latest attempt, so a failure that was re-run before the bot looked shows only in the jobs.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import takewhile

from six6_bot.ci import news
from six6_bot.ci.history import Flake, FlakeCount, RunKey, WorkflowHistory
from six6_bot.ci.listing import Listing, key_of, stored_name
from six6_bot.github.ci import WorkflowRun
from six6_bot.text.phrases import count

_COUNTED_FOR = timedelta(days=30)
_MOST_EARLIER_TRIES = 3
_MOST_JOBS_OF_A_RUN = 20


def read_flakes(listing: Listing) -> None:
    """Looks once at each run that tried a commit again. With no new one, it makes no request."""
    counted_from = listing.reading.now - _COUNTED_FOR
    for workflow in list(listing.runs):
        history = listing.history(workflow)
        history.retries = [key for key in history.retries if key.at >= counted_from]
        if not _new_retries(history, _results_since(listing, workflow, counted_from)):
            continue
        listing.list_fully(workflow)
        runs = _results_since(listing, workflow, counted_from)
        for run, earlier_tries in _new_retries(history, runs):
            if flakes := _flakes(listing, run, earlier_tries):
                history.name = listing.name_of(workflow, run)
                _count(listing, history, flakes, runs)
            history.retries.append(key_of(run))
            listing.reading.cursor_advanced = True


def rate_in_words(flaky: FlakeCount, job: str, day: Callable[[datetime], str]) -> str:
    """Says how often a job has flaked, and on which days. Later runs that pass are not counted, so not "so far"."""
    first_day = day(flaky.first_at)
    last_day = day(flaky.last_at)
    days = f"on {last_day}" if first_day == last_day else f"from {first_day} to {last_day}"
    flaked = len(flaky.by_job()[job])
    runs = max(flaky.runs, flaked)
    share = f"{flaked} of {count(runs, 'run')} ({round(100 * flaked / runs)}%)"
    return f"it failed and then passed on the same commit in {share} {days}"


def _results_since(listing: Listing, workflow: str, since: datetime) -> list[WorkflowRun]:
    return [run for run in listing.results(workflow) if run.created_at >= since]


def _new_retries(history: WorkflowHistory, runs: list[WorkflowRun]) -> list[tuple[WorkflowRun, list[RunKey]]]:
    """Returns each unexamined run, with the earlier tries of its commit in which a job may have failed."""
    with_tries = [(run, _earlier_tries(run, runs[:index])) for index, run in enumerate(runs)]
    return [(run, tries) for run, tries in with_tries if tries and key_of(run) not in history.retries]


def _earlier_tries(run: WorkflowRun, before: list[WorkflowRun]) -> list[RunKey]:
    """Returns the run's own earlier attempts and, if it passed, the failed runs of its commit just before it."""
    tries = [RunKey(run.created_at, run.id, attempt) for attempt in range(run.run_attempt - 1, 0, -1)]
    if run.conclusion == "success":
        same_commit = [other for other in reversed(before) if other.head_sha == run.head_sha]
        tries += map(key_of, takewhile(lambda other: other.conclusion != "success", same_commit))
    return tries[:_MOST_EARLIER_TRIES]


def _flakes(listing: Listing, run: WorkflowRun, earlier_tries: list[RunKey]) -> list[Flake]:
    """Returns each job that failed in an earlier try, and passed in `run`."""
    passed = {job.name for job in listing.jobs(run.id, run.run_attempt) if job.conclusion == "success"}
    if not passed:
        return []
    flakes = []
    for tried in earlier_tries:
        flaked = [job for job in listing.jobs(tried.id, tried.attempt) if job.has_failed and job.name in passed]
        for job in flaked[:_MOST_JOBS_OF_A_RUN]:
            flakes.append(
                Flake(job_id=job.id, job=stored_name(job.name), run_id=tried.id, at=tried.at, url=job.html_url)
            )
    return flakes


def _count(listing: Listing, history: WorkflowHistory, new: list[Flake], runs: list[WorkflowRun]) -> None:
    """Counts the new flakes among the listed runs, together with the earlier flakes of the same span."""
    earlier = history.flaky.flakes if history.flaky else []
    first_at = runs[0].created_at
    by_id = {flake.job_id: flake for flake in earlier + new if flake.at >= first_at}
    flakes = list(by_id.values())
    history.flaky = FlakeCount(runs=len(runs), first_at=first_at, last_at=runs[-1].created_at, flakes=flakes)
    for flake in new:
        signal = news.of_flake(history, flake)
        signal.background = history.repo in listing.reading.new_repos
        listing.reading.signals.append(signal)
