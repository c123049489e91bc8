"""Reads which jobs of a run have failed, at which step, and what their logs say."""

from dataclasses import dataclass, field

from six6_bot.ci.job_log import download_log
from six6_bot.ci.job_logs.failure import Failure, failure_in
from six6_bot.ci.job_logs.steps import failed_step_output
from six6_bot.ci.job_lookup import JobLookup
from six6_bot.ci.workflows import FAILED_JOB_KIND, failed_jobs_of
from six6_bot.github.ci import Job
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import RateLimited, Six6Error
from six6_bot.protocol.ports import Deadline, Web
from six6_bot.protocol.signals import Signal
from six6_bot.reading.kinds import SignalKind
from six6_bot.reading.reading import Reading
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_line

FAILED_JOB = SignalKind(name=FAILED_JOB_KIND, noun="failed job", label=lambda job: f'job "{job.title}"')
KINDS = (FAILED_JOB,)

_MOST_JOBS_OF_A_RUN = 3
_MOST_LOGS = 12
_LONGEST_NAME = 80
_UNREAD = Failure([])


@dataclass(frozen=True)
class FailedJobReader:
    """Reads the failed jobs of one repository. Their logs share one deadline."""

    forge: Forge
    web: Web
    jobs: JobLookup
    deadline: Deadline
    _downloaded: list[int] = field(default_factory=list)
    _read_runs: set[str] = field(default_factory=set)

    def read(self, reading: Reading, run: Signal) -> None:
        """Adds a signal for each of the first few failed jobs of a run, unless that was done before.

        It adds all or none, since a run that has any counts as read.
        """
        if run.id in self._read_runs or failed_jobs_of(run, reading.world):
            return
        attempt = int(run.facts["attempt"])
        jobs = self.jobs.get(reading, run.number, attempt)
        failed = [job for job in jobs if job.has_failed]
        if not failed and run.facts.get("timed_out"):
            failed = [job for job in jobs if job.conclusion == "cancelled"]
        failures = [(job, self._failure(reading, run.repo, job)) for job in _most_telling(failed)]
        reading.signals += [_signal(run, job, failure, len(failed)) for job, failure in failures]
        self._read_runs.add(run.id)

    def _failure(self, reading: Reading, repo: str, job: Job) -> Failure:
        """Returns what the job's log says. One that is refused, expired or too slow says nothing."""
        has_room = len(self._downloaded) < _MOST_LOGS and self.deadline.left > 0
        if not reading.settings.senses.job_logs or not has_room:
            return _UNREAD
        reading.count_request()
        self._downloaded.append(job.id)
        try:
            log = download_log(self.forge, self.web, repo, job.id, self.deadline)
        except RateLimited:
            raise
        except Six6Error:
            return _UNREAD
        step = job.failed_step
        return failure_in(failed_step_output(log, step.completed_at if step else None))


def job_name(job: Job) -> str:
    """Returns a job's name as it is stored and shown."""
    return shorten(outside_line(job.name), _LONGEST_NAME)


def _most_telling(failed: list[Job]) -> list[Job]:
    """Returns the jobs that failed first. One of each matrix comes before a second of any."""
    by_time = sorted(failed, key=lambda job: job.completed_at.timestamp() if job.completed_at else 0)
    first_of_matrix: dict[str, int] = {}
    for job in by_time:
        first_of_matrix.setdefault(job.name.partition(" (")[0], job.id)
    return sorted(by_time, key=lambda job: job.id not in first_of_matrix.values())[:_MOST_JOBS_OF_A_RUN]


def _signal(run: Signal, job: Job, failure: Failure, failed_jobs: int) -> Signal:
    step = job.failed_step
    return Signal(
        id=f"{run.id}:job:{job.id}",
        kind=FAILED_JOB.name,
        at=run.at,
        repo=run.repo,
        subject=run.subject,
        number=run.number,
        trust="bot",
        url=job.html_url,
        title=job_name(job),
        excerpt="\n".join(failure.lines),
        state=job.conclusion,
        facts={
            "attempt": run.facts["attempt"],
            "failed_jobs": failed_jobs,
            "step": shorten(outside_line(step.name), _LONGEST_NAME) if step else "",
            "headline": failure.headline,
            "left_out": failure.left_out,
            "fingerprint": failure.fingerprint,
        },
        background=run.background,
    )
