"""One attempt to change the state: its steps, each of which is one call of a job's function, and their git commits.

`store.commit()` ends a transaction, as in a database: it writes the staged files to the state folder. Only
`backend.record()` makes a commit in git, of what that folder then holds.
"""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pkgutil import resolve_name

from six6_bot.modules import CommandLineReply, Context, JobFunction, StartOver
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Notice, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.jobs import Job, Stage
from six6_bot.protocol.messages import Message
from six6_bot.protocol.ports import StateBackend
from six6_bot.runtime.sensing import Sensed
from six6_bot.store import daily_log
from six6_bot.store.files import MEMORY
from six6_bot.store.memory_file import memory_fact_by_fact
from six6_bot.text.phrases import count
from six6_bot.views.log import commit_message, commit_subject, log_line, thought_file

_AGENT = "agent"
"""The name on the commits that count the models' spending."""
_RECORDS_FILED = Thought("Filed the records for what follows", is_bookkeeping=True)
_PAGES_UPDATED = Thought("Brought the pages up to date", is_bookkeeping=True)
"""The pages are those that the bot writes for people from the records: the state's README and `NOW.md`."""


def _call_if_due(stage: Stage, context: Context) -> list[Thought]:
    """Imports the job's function for a stage and calls it, unless the job has no work."""
    job = context.job
    if job.is_due and not resolve_name(job.is_due)(context):
        return []
    function: JobFunction = resolve_name(job.runs[stage])
    return function(context)


class Attempt:
    """Works on one head of the state. If another run pushes first, all of it is dropped and a new attempt begins.

    It keeps what holds for this run alone, such as its notices, and shows that to the jobs in their `Context`. They can
    only read it: work for another job goes through the files.
    """

    def __init__(self, context: Context, backend: StateBackend) -> None:
        self.backend = backend
        self.sensed = Sensed()
        self.notices = list(context.earlier_notices)
        self.command_line_replies: list[CommandLineReply] = []
        self.messages: list[Message] = []
        """What the run may send once this attempt is pushed."""
        self.commit_subjects: list[str] = []
        self.failed_jobs: list[Job] = []
        self._jobs_with_thoughts: set[str] = set()
        self._jobs_begun: set[str] = set()
        self._has_unpushed_commits = False
        self._has_commits_apart = False
        self.context = replace(
            context,
            caught_up=self.sensed.caught_up,
            stray_posts=self.sensed.stray_posts,
            earlier_notices=self.notices,
            jobs_with_thoughts=self._jobs_with_thoughts,
        )

    def stage(self, stage: Stage) -> list[Job]:
        """Makes a step of each job that has a function for this stage. Returns the jobs that had a thought."""
        busy = []
        for job in jobs.JOBS:
            if stage in job.runs and job not in self.failed_jobs and self.step(job, partial(_call_if_due, stage)):
                busy.append(job)
        return busy

    def step(self, job: Job, function: JobFunction, *, vital: bool = False) -> bool:
        """Calls a job's function as a transaction, and says whether it returned a `Thought`.

        A step that fails is rolled back, and the run goes on unless it is `vital`. Its thoughts become messages of
        commits, and lines in the daily log.
        """
        context = self.context
        try:
            thoughts = self._run_without_failing_items(job, function)
        except NotRecorded:
            raise
        except Exception as error:
            if vital:
                raise
            self._note_failure(job, error)
            return False
        if not thoughts and context.is_idle:
            context.store.rollback()  # An idle run saves no bookkeeping.
            return False
        if job.writes_log:
            lines = [log_line(job.name, thought) for thought in thoughts if not thought.is_bookkeeping]
            daily_log.append_to_log(context.store, self._local_now, lines)
        context.store.commit()
        if thoughts:
            self._record_apart(job.name, thoughts)
        return bool(thoughts)

    def _run_without_failing_items(self, job: Job, function: JobFunction) -> list[Thought]:
        """Calls the function, and starts over whenever one of its items, such as a task, fails half done.

        `Context.all_or_nothing` puts that item into `failed_items` and raises `StartOver`. It never begins a listed
        item again, so each round has one item fewer to fail, and the loop ends.
        """
        is_first_pass = job.name not in self._jobs_begun
        self._jobs_begun.add(job.name)
        context = replace(self.context, job=job, is_first_pass=is_first_pass, failed_items={})
        while True:
            context = replace(context, notices=[], command_line_replies=[])
            try:
                thoughts = function(context)
            except Exception as error:
                context.store.rollback()
                if not isinstance(error, StartOver):
                    raise
            else:
                self.notices += context.notices
                self.command_line_replies += context.command_line_replies
                return thoughts

    def record(self, job: str, thoughts: list[Thought]) -> None:
        """Records what is in the state folder as one git commit, with the thoughts as its message."""
        self._git_commit(job, thoughts)
        self._report(job, thoughts)

    def _record_apart(self, job: str, thoughts: list[Thought]) -> None:
        """Gives each conclusion and each new fact a commit of its own, after one for all the rest.

        Only a conclusion's commit adds a file under `thoughts/`, so that folder's history lists the conclusions alone.
        A fact's commit adds its line to `MEMORY.md`, so `git revert` takes out that line, and the fact is forgotten.
        """
        if not self.backend.keeps_history:
            self.record(job, thoughts)
            return
        store = self.context.store
        fact_ids = [thought.id for thought in thoughts if thought.adds_fact]
        memory_before, memory_after = memory_fact_by_fact(store, fact_ids) if fact_ids else ("", {})
        apart = [
            thought for thought in thoughts if thought.reason or (thought.adds_fact and thought.id in memory_after)
        ]
        if memory_after:
            store.write(MEMORY, memory_before)
            store.commit()
        self._git_commit(job, [thought for thought in thoughts if thought not in apart] or [_RECORDS_FILED])
        for thought in apart:
            if thought.adds_fact and thought.id in memory_after:
                store.write(MEMORY, memory_after[thought.id])
            if thought.reason:
                store.write(*thought_file(job, thought, self._local_now))
            store.commit()
            self._git_commit(job, [thought])
            self._has_commits_apart = True
        self._report(job, thoughts)

    @property
    def _local_now(self) -> datetime:
        return self.context.local(self.context.now)

    def _git_commit(self, job: str, thoughts: list[Thought]) -> None:
        self.backend.record(commit_message(job, self._spelled_out(thoughts)), self.context.now)

    def _spelled_out(self, thoughts: list[Thought]) -> list[Thought]:
        """Writes "issue 3" or "pull request 3" for a model's "#3". It may not cite it, so the world is asked which."""
        spell_out = self.context.world.spell_out
        return [
            replace(each, text=spell_out(each.text), reason=spell_out(each.reason)) if each.origin == "model" else each
            for each in thoughts
        ]

    def _report(self, job: str, thoughts: list[Thought]) -> None:
        self.commit_subjects.append(commit_subject(job, self._spelled_out(thoughts)))
        self._jobs_with_thoughts.add(job)
        self._has_unpushed_commits = True

    def push(self) -> None:
        """Publishes the commits, if there are any. Raises `LostRace` if another run has pushed first."""
        if self._has_commits_apart:  # What has changed since might otherwise become part of the last of them.
            self._git_commit(jobs.BRIEF.name, [_PAGES_UPDATED])
        if self._jobs_with_thoughts:
            self.backend.publish()
            self._has_unpushed_commits = False

    def open_agent(self) -> None:
        """Lets the jobs call models from now on."""
        self.context.agent.begin_attempt(self.context.store, self._push_reservation, self.context.world)

    def settle_model_usage(self) -> None:
        """Replaces the budget reservation with what the models really used."""
        context = self.context
        usages = context.agent.budget.usages
        if not usages:
            return
        context.agent.save_usage(context.store)
        context.store.commit()
        # After a reservation, the usage goes out with the next commit that is not pushed yet, if there is one.
        if _AGENT not in self._jobs_with_thoughts or not self._has_unpushed_commits:
            tokens = sum(usage.tokens for usage in usages)
            text = f"Spent {count(len(usages), 'model call')} and {count(tokens, 'token')}"
            self.record(_AGENT, [Thought(text).as_bookkeeping()])

    def _push_reservation(self) -> None:
        """Pushes the budget reservation. Models are called only after it lands, so a killed run's spending counts."""
        self.context.store.commit()
        self.record(_AGENT, [Thought("Set part of the budget aside, to think with a model").as_bookkeeping()])
        self.push()

    def _note_failure(self, job: Job, error: Exception) -> None:
        self.failed_jobs.append(job)
        cause = str(error) if isinstance(error, Six6Error) else f"{type(error).__name__}: {error}"
        self.notices.append(Notice(job.name, "error", f"{job.name} failed and was rolled back: {cause}"))
