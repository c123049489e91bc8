"""What is stored of each workflow: the failures that stand, the earlier ones, and its flaky jobs."""

from collections import defaultdict
from typing import Literal, NamedTuple

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.store.disk import Store
from six6_bot.store.records import Document

_MOST_FAILURES_OF_A_STREAK = 20
_MOST_PAST_FAILURES = 400


class RunKey(NamedTuple):
    """Sorts results in the order in which they count: as the runs began, and a re-run after its earlier attempts."""

    at: Time
    id: int
    attempt: int


class Failure(Record):
    """Where a job failed, and what its log says. The fields after `step` are empty if the log was not read."""

    was_stopped: bool = False
    step: str = ""
    lines: list[str] = Field(default=[], description="Quoted from the log. Only a streak's latest run keeps them.")
    headline: str = Field(default="", description="Names the first fault. If no line does, `lines` are the last.")
    left_out: int = Field(default=0, description="How many more errors the log has.")
    fingerprint: str = Field(default="", description="The same for the same failure, whatever its times and places.")


class FailedJob(Failure):
    id: int
    name: str
    url: str = ""


class Run(Record):
    """One attempt of a run, with its result."""

    id: int
    attempt: int = 1
    at: Time
    result: Literal["passed", "failed", "timed_out"]
    commit: str
    title: str = ""
    url: str = ""
    background: bool = Field(default=False, description="It ran before the bot began to watch.")
    jobs: list[FailedJob] = Field(default=[], description="The few that tell most, if they were read.")
    failed_jobs: int = Field(default=0, description="How many failed in all.")

    @property
    def key(self) -> RunKey:
        return RunKey(self.at, self.id, self.attempt)


class Commit(Record):
    sha: str
    author: str
    subject: str


class CommitRange(Record):
    """The commits from the last green run to the latest failure."""

    green: Run
    total: int = 0
    oldest: list[Commit] = []
    url: str = ""


class Streak(Record):
    """Failed runs with no success among them."""

    failures: list[Run] = Field(default=[], description="Oldest first. A long streak keeps its first and its last.")
    left_out: int = Field(default=0, description="How many lie between those.")
    commits: CommitRange | None = None
    is_explained: bool = Field(default=False, description="Its jobs and commits were looked for since it last grew.")
    fix: Run | None = Field(default=None, description="The success that ended it.")
    cut_off: Literal["retired", "moved"] | None = Field(
        default=None, description="It ended as the workflow was deleted or switched off, or the default branch changed."
    )

    @property
    def first(self) -> Run:
        return self.failures[0]

    @property
    def latest(self) -> Run:
        return self.failures[-1]

    @property
    def length(self) -> int:
        return len(self.failures) + self.left_out


class Flake(Record):
    """A job that failed, and then passed on the same commit."""

    job_id: int
    job: str
    run_id: int
    at: Time
    url: str = ""


class FlakeCount(Record):
    """A workflow's flakes among its runs of one span, as they were counted when it last flaked."""

    runs: int
    first_at: Time
    last_at: Time
    flakes: list[Flake] = []

    def by_job(self) -> dict[str, list[Flake]]:
        """Returns each job's flakes, one for each run and oldest first. The job with the most comes first."""
        by_job_and_run: dict[str, dict[int, Flake]] = defaultdict(dict)
        for flake in sorted(self.flakes, key=lambda flake: flake.at):
            by_job_and_run[flake.job][flake.run_id] = flake
        worst_first = sorted(by_job_and_run, key=lambda job: len(by_job_and_run[job]), reverse=True)
        return {job: list(by_job_and_run[job].values()) for job in worst_first}


class WorkflowHistory(Record):
    """One workflow of the default branch. A success is kept only if it ends a streak, so green CI makes no commits."""

    repo: str
    id: str
    name: str = ""
    branch: str = ""
    streak: Streak = Field(default_factory=Streak, description="The failures that stand now, if any.")
    past: list[Streak] = Field(default=[], description="The streaks that have ended, oldest first.")
    flaky: FlakeCount | None = None
    settled: RunKey | None = Field(default=None, description="No result up to this one is new.")
    last_cancelled: RunKey | None = Field(default=None, description="The last that was examined for a time-out.")
    retries: list[RunKey] = Field(default=[], description="The recent second tries that were examined for flakes.")

    @property
    def subject(self) -> str:
        return f"{self.repo}:workflow:{self.id}"

    @property
    def runs(self) -> list[Run]:
        return [run for streak in [*self.past, self.streak] for run in [*streak.failures, streak.fix] if run]

    def id_of(self, run: Run) -> str:
        """Returns the id of a run's signal. That of a streak's first run is the anchor of its finding."""
        return f"{self.repo}:run:{run.id}:{run.attempt}"

    def has_among(self, streak: Streak, ids: list[str] | set[str]) -> bool:
        """Says whether one of the streak's failures has one of these ids."""
        return any(self.id_of(run) in ids for run in streak.failures)

    def is_new(self, key: RunKey) -> bool:
        is_settled = self.settled is not None and key <= self.settled
        return not is_settled and all(run.key != key for run in self.streak.failures)

    def is_news(self, run: Run) -> bool:
        """Says whether a new result is a failure, or ends one."""
        return run.result != "passed" or any(failure.key < run.key for failure in self.streak.failures)

    def take(self, run: Run) -> None:
        """Adds a new result. Runs finish in any order, so it may fall between two that are known."""
        if run.result != "passed":
            self._take_failure(run)
            return
        self.settled = run.key
        earlier = [failure for failure in self.streak.failures if failure.key < run.key]
        if earlier:
            self.past.append(Streak(failures=earlier, left_out=self.streak.left_out, fix=run))
            self.streak = Streak(failures=self.streak.failures[len(earlier) :])

    def _take_failure(self, run: Run) -> None:
        failures = sorted([*self.streak.failures, run], key=lambda failure: failure.key)
        self.streak = Streak(failures=failures, left_out=self.streak.left_out)
        if len(failures) > _MOST_FAILURES_OF_A_STREAK:
            self.settled = self.streak.failures.pop(1).key
            self.streak.left_out += 1

    def cut_off(self, reason: Literal["retired", "moved"]) -> None:
        """Ends the failures that no passing run will ever end. On another branch, every result is new."""
        if self.streak.failures:
            self.settled = self.streak.latest.key
            self.past.append(Streak(failures=self.streak.failures, left_out=self.streak.left_out, cut_off=reason))
            self.streak = Streak()
        if reason == "moved":
            self.settled = None


class RepoCi(Record):
    listed_until: Time | None = Field(default=None, description="When the newest run that was listed began.")
    workflows: dict[str, WorkflowHistory] = Field(default={}, description="By the workflow's id.")

    def trim(self, asked: set[str]) -> None:
        """Drops the lines that are not shown, and the oldest streaks, unless a run of one was `asked` about."""
        histories = self.workflows.values()
        for history in histories:
            shown = history.streak.failures[-1:]
            for job in [job for run in history.runs if run not in shown for job in run.jobs]:
                job.lines = []
        times = sorted(run.at for history in histories for streak in history.past for run in streak.failures)
        if len(times) > _MOST_PAST_FAILURES:
            since = times[-_MOST_PAST_FAILURES]
            for history in histories:
                history.past = [old for old in history.past if old.latest.at >= since or history.has_among(old, asked)]


class Ci(Versioned):
    """The workflows of every repository that is read."""

    repos: dict[str, RepoCi] = {}


CI = Document("data/ci.json", Ci)


def workflow_histories(store: Store) -> list[WorkflowHistory]:
    """Returns every workflow's history, for reading only."""
    return [history for repo in CI.view(store).repos.values() for history in repo.workflows.values()]
