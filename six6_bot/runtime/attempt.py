"""One attempt to change the state: steps that are each all or nothing, and the commits that they make."""

from dataclasses import dataclass, field

from six6_bot.modules import Context, Module
from six6_bot.protocol.errors import Notice, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.ports import StateBackend
from six6_bot.store import daily_log
from six6_bot.text.phrases import count
from six6_bot.views.log import commit_message, log_line


@dataclass
class Attempt:
    """Works on one head of the state. If another run pushes first, all of it is dropped and a new attempt begins."""

    context: Context
    backend: StateBackend
    commit_subjects: list[str] = field(default_factory=list)
    failed_jobs: set[str] = field(default_factory=set)
    _has_unpushed_commits: bool = False

    def step(self, job: str, module: Module, *, vital: bool = False, logged: bool = True) -> bool:
        """Runs one module as a transaction, and says whether it had a thought.

        A module that fails is rolled back, and the run goes on unless the step is `vital`. Its thoughts become a
        commit, and with `logged` also lines in the daily log.
        """
        context = self.context
        replies_before = list(context.command_line_replies)
        try:
            thoughts = module(context)
        except NotRecorded:
            raise
        except Exception as error:
            context.store.rollback()
            context.command_line_replies = replies_before
            if vital:
                raise
            self._note_failure(job, error)
            return False
        if not thoughts and not context.jobs_with_thoughts:
            context.store.rollback()  # An idle run saves no bookkeeping.
            return False
        if logged:
            local_now = context.now.astimezone(context.settings.zone)
            daily_log.append_to_log(context.store, local_now, [log_line(job, thought) for thought in thoughts])
        context.store.commit()
        if thoughts:
            self.commit(job, thoughts)
        return bool(thoughts)

    def commit(self, job: str, thoughts: list[Thought]) -> None:
        """Records what is in the state folder as one commit, with the thoughts as its message."""
        message = commit_message(job, thoughts)
        self.backend.record(message, self.context.now)
        self.commit_subjects.append(message.partition("\n")[0])
        self.context.jobs_with_thoughts.add(job)
        self._has_unpushed_commits = True

    def push(self) -> None:
        """Publishes the commits, if there are any. Raises `LostRace` if another run has pushed first."""
        if self.context.jobs_with_thoughts:
            self.backend.publish()
            self._has_unpushed_commits = False

    def open_agent(self) -> None:
        """Lets the modules call models from now on."""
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
        if "agent" not in context.jobs_with_thoughts or not self._has_unpushed_commits:
            tokens = sum(usage.tokens for usage in usages)
            self.commit("agent", [Thought(f"Spent {count(len(usages), 'model call')} and {count(tokens, 'token')}")])

    def _push_reservation(self) -> None:
        """Pushes the budget reservation. Models are called only after it lands, so a killed run's spending counts."""
        self.context.store.commit()
        self.commit("agent", [Thought("Set part of the budget aside, to think with a model")])
        self.push()

    def _note_failure(self, job: str, error: Exception) -> None:
        self.failed_jobs.add(job)
        cause = str(error) if isinstance(error, Six6Error) else f"{type(error).__name__}: {error}"
        self.context.notices.append(Notice(job, "error", f"{job} failed and was rolled back: {cause}"))
