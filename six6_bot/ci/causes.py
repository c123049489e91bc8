"""Reads what explains a failure: its jobs, their logs, and the commits since the last green run."""

from six6_bot.ci import news
from six6_bot.ci.history import Commit, CommitRange, FailedJob, Failure, Run, WorkflowHistory
from six6_bot.ci.job_logs.download import download_log
from six6_bot.ci.job_logs.failure import failure_in
from six6_bot.ci.job_logs.steps import failed_step_output
from six6_bot.ci.listing import Listing, as_run, if_given, stored_name
from six6_bot.github.ci import ComparedCommit, Job
from six6_bot.protocol.ports import Web
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, outside_line

_SHARE_OF_TIME_FOR_LOGS = 0.25
_MOST_LOGS = 12
_MOST_JOBS_OF_A_RUN = 3
_MOST_COMMITS = 8
_LONGEST_SUBJECT = 100
_LONGEST_AUTHOR = 40


class CauseReader:
    """Reads once for each failure, so that an idle run makes no request here. The logs share one deadline."""

    def __init__(self, listing: Listing, web: Web) -> None:
        self._listing = listing
        self._reading = listing.reading
        self._web = web
        self._deadline = listing.reading.deadline.share(_SHARE_OF_TIME_FOR_LOGS)
        self._logs_read = 0

    def read(self, new_failures: dict[str, Run]) -> None:
        """Reads the longest streaks first, since those raise questions and the requests may run out.

        `new_failures` has each workflow's last new one. If it is over already, it serves to recognise a later one.
        """
        histories = self._listing.known.workflows.values()
        for history in sorted(histories, key=lambda history: history.streak.length, reverse=True):
            if history.streak.failures and not history.streak.is_explained:
                with self._reading.without_a_break():
                    self._explain(history)
        for workflow, run in new_failures.items():
            self._read_jobs(self._listing.history(workflow), run)

    def _explain(self, history: WorkflowHistory) -> None:
        """Reads the latest failure and the first, which may have been a different one."""
        streak = history.streak
        self._read_jobs(history, streak.latest)
        self._read_jobs(history, streak.first)
        if streak.length >= self._reading.settings.rules.ci_failures:
            streak.commits = self._commit_range(history)
        if streak.commits:
            self._reading.signals.append(news.of_commits(history, streak.commits))
        streak.is_explained = True
        self._reading.cursor_advanced = True

    def _read_jobs(self, history: WorkflowHistory, run: Run) -> None:
        if run.jobs:
            return
        jobs = self._listing.jobs(run.id, run.attempt)
        failed = [job for job in jobs if job.has_failed]
        if not failed and run.result == "timed_out":
            failed = [job for job in jobs if job.conclusion == "cancelled"]
        run.jobs = [self._failed_job(job) for job in _most_telling(failed)]
        run.failed_jobs = len(failed)
        self._reading.signals += [news.of_job(history, run, job) for job in run.jobs]

    def _failed_job(self, job: Job) -> FailedJob:
        failure = self._failure(job)
        failure.was_stopped = job.conclusion != "failure"
        failure.step = stored_name(job.failed_step.name) if job.failed_step else ""
        return FailedJob(id=job.id, name=stored_name(job.name), url=job.html_url, **dict(failure))

    def _failure(self, job: Job) -> Failure:
        """Returns what the job's log says, unless it is refused, expired or too slow."""
        has_room = self._logs_read < _MOST_LOGS and self._deadline.left > 0
        if not self._reading.settings.senses.job_logs or not has_room:
            return Failure()
        self._reading.count_request()
        self._logs_read += 1
        log = if_given(download_log, self._listing.github, self._web, self._listing.repo, job.id, self._deadline)
        return failure_in(failed_step_output(log or "", job.failed_at))

    def _commit_range(self, history: WorkflowHistory) -> CommitRange | None:
        """Returns the commits, unless no listed run passed before the streak, or GitHub cannot compare them."""
        streak = history.streak
        self._listing.list_fully(history.id)
        results = self._listing.results(history.id)
        passed = [run for run in results if run.conclusion == "success" and run.created_at <= streak.first.at]
        if not passed:
            return None
        green = as_run(passed[-1])
        if green.commit == streak.latest.commit:
            return CommitRange(green=green, url=green.url)
        self._reading.count_request()
        compare = self._listing.github.compare
        comparison = if_given(compare, history.repo, green.commit, streak.latest.commit, _MOST_COMMITS)
        if comparison is None or not comparison.total_commits:
            return None  # A branch that was reset to an older commit has no new ones, and has changed nonetheless.
        oldest = [_as_commit(commit) for commit in comparison.commits[:_MOST_COMMITS]]
        url = comparison.html_url or green.url
        return CommitRange(green=green, total=comparison.total_commits, oldest=oldest, url=url)


def _most_telling(failed: list[Job]) -> list[Job]:
    """Returns the jobs that failed first. One of each matrix comes before a second of any."""
    by_time = sorted(failed, key=lambda job: job.completed_at.timestamp() if job.completed_at else 0)
    first_of_matrix: dict[str, int] = {}
    for job in by_time:
        first_of_matrix.setdefault(job.name.partition(" (")[0], job.id)
    return sorted(by_time, key=lambda job: job.id not in first_of_matrix.values())[:_MOST_JOBS_OF_A_RUN]


def _as_commit(commit: ComparedCommit) -> Commit:
    author = one_line(commit.author.login or commit.commit.author.name)
    subject = outside_line(commit.commit.message.strip().partition("\n")[0])
    return Commit(sha=commit.sha, author=shorten(author, _LONGEST_AUTHOR), subject=shorten(subject, _LONGEST_SUBJECT))
