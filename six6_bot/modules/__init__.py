"""The jobs' code. The modules never import each other: each gets a `Context`, and they hand on work through files."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from six6_bot.agent.agent import Agent
from six6_bot.github.forge import Forge
from six6_bot.protocol import jobs
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Bug, Invalid, Notice, NotRecorded, Six6Error, as_failure
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import TERMINAL_TALK
from six6_bot.protocol.messages import MOST_WAITING, Message
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.own_posts import StrayPost
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import ACCESS, LOCAL, LOST, MASKED, thread_subject
from six6_bot.protocol.talk import TerminalReply, is_part, message_of
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.mutes import pause_in_force
from six6_bot.store import inbox
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, DECISIONS, HEALTH, INBOX, NOTIFICATIONS, TERMINAL_REPLIES, dead_letter
from six6_bot.store.memory_file import MemoryFile
from six6_bot.store.outbox import Outbox
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import day_and_time
from six6_bot.text.redact import has_secret
from six6_bot.text.templates import render
from six6_bot.threads.world import World


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


T = TypeVar("T")
Item = TypeVar("Item", bound=_HasId)

_REFUSALS = ("cannot", "unclear", "unknown", "no_question", "no_change", "no_pull")
"""The replies that turn a command down. Such a command counts again when it is edited."""


class StartOver(Exception):
    """One item has failed half done. The module's step is rolled back, and runs again without that item."""


class CommandLineReply(NamedTuple):
    """A reply to a command that was typed on the command line, which has no issue to comment on."""

    command_id: str
    text: str
    is_refusal: bool = False


@dataclass(frozen=True)
class Context:
    """What a job is given for one step, which is one call. Each step gets its own, and leaves nothing in it."""

    now: datetime
    settings: Settings
    store: Store
    world: World
    agent: Agent
    access: RepoAccess

    # What the run has found out so far, for reading only.
    job: jobs.Job = jobs.RECOVERY
    """The job whose step this is."""
    is_first_pass: bool = True
    """Whether it is that job's first step in this run. What is limited for each run is done only then."""
    requested_job: jobs.Job | None = None
    """The job that was asked for by its command, as in `six6 tick`."""
    caught_up: Set[str] = frozenset()
    """The repositories whose issues and comments have been read up to now."""
    stray_posts: Sequence[StrayPost] = ()
    """The bot's posts that the senses have met in this run, and that may be questions which the state has lost."""
    earlier_notices: Sequence[Notice] = ()
    jobs_with_thoughts: Set[str] = frozenset()

    # What this step gives back. The run takes it only if the step succeeds.
    notices: list[Notice] = field(default_factory=list)
    command_line_replies: list[CommandLineReply] = field(default_factory=list)
    failed_items: dict[str, Six6Error] = field(default_factory=dict)
    """Filled by `all_or_nothing`: the items that made this step start over, and why each failed."""

    @property
    def is_idle(self) -> bool:
        """Whether no job has returned a `Thought` yet, for news or for work that fell due. Such a run saves nothing."""
        return not self.jobs_with_thoughts

    @property
    def is_requested(self) -> bool:
        """Whether this job was asked for by its command, and so should not wait for its usual time."""
        return self.is_first_pass and self.job is self.requested_job

    @property
    def is_paused(self) -> bool:
        return pause_in_force(DECISIONS.view(self.store), self.now) is not None

    def local(self, moment: datetime) -> datetime:
        """Returns the moment in the configured time zone."""
        return moment.astimezone(self.settings.zone)

    def day_of(self, moment: datetime) -> date:
        return self.local(moment).date()

    @property
    def today(self) -> date:
        return self.day_of(self.now)

    def when(self, moment: datetime) -> str:
        """Writes a time for a reply, as in "Friday 6 March at 14:00"."""
        return day_and_time(moment, self.local(self.now))

    def open_memory(self) -> MemoryFile:
        return MemoryFile(self.store, self.settings.zone, self.now)

    @property
    def outbox(self) -> Outbox:
        return Outbox(self.store)

    def enqueue(self, write_id: str, action: Action, cause_at: datetime, **fields: Any) -> str:
        """Puts a write into the outbox, unless one with its id is there already. Returns the id."""
        self.outbox.add(Write(id=write_id, action=action, queued_at=self.now, cause_at=cause_at, **fields))
        return write_id

    def feedback(self) -> FeedbackWeights:
        """Returns what the bot has learned from maintainers' answers so far."""
        return FeedbackWeights.of(self.store, self.settings, self.now)

    def partly_read_repos(self) -> set[str]:
        """Returns the repositories with unread comments, among which a reply may be waiting."""
        return self._repos_with_cursor("comments") - self.caught_up - self.unwatched_repos()

    def unwatched_repos(self) -> set[str]:
        """Returns the repositories that have left the settings or cannot be read. Nothing about them stays open."""
        if not self.access.watched:
            return self.lost_repos()
        return (self._repos_with_cursor("runs") - set(self.access.watched)) | self.lost_repos()

    def lost_repos(self) -> set[str]:
        """Returns the repositories that were read once, and that GitHub has refused to show for a day or more."""
        cursors = CURSORS.view(self.store).sources
        return {repo for repo in self._repos_with_cursor(ACCESS) if LOST in cursors[f"{repo}:{ACCESS}"].seen}

    def forge_for_changing_files(self) -> Forge:
        """Returns GitHub, or raises `Invalid` where the bot must open no pull request."""
        connect = self.agent.backends.forge
        if connect is None or self.access.home == LOCAL:
            raise Invalid("I open pull requests only when I run with `--live`")
        if self.access.project != self.access.home:
            raise Invalid(f"I only read {self.access.project}, and open no pull request for it here")
        if self.access.is_fork:
            raise Invalid("This is a copy of six6-bot, and I open no pull request for its code")
        return connect()

    def wants_check(self, name: str) -> bool:
        """Says whether a costly health check is due: in the monitor's own job, and in every run while it fails."""
        failing = {check.name for check in HEALTH.view(self.store).own_checks() if check.status != "ok"}
        return self.requested_job is jobs.MONITOR or name in failing

    @contextmanager
    def all_or_nothing(self, work: str, details: str = "") -> Iterator[None]:
        """Makes the work on one item either happen whole, or raise a `Six6Error` with nothing changed.

        `work` follows "Could not", and together with `details` it tells this item from all others. Modules keep their
        changes in memory, so the one sure way to undo a half-done item is to start the step over. The item's block
        then raises before it begins. Models' answers are cached, and are not paid for again.
        """
        key = digest(work, details)
        if failure := self.failed_items.get(key):
            if isinstance(failure, Bug):
                self._warn(work, failure)
            raise failure
        staged_before = self.store.staged()
        try:
            yield
        except (NotRecorded, StartOver, inbox.Postponed):
            raise
        except Exception as error:
            is_clean_refusal = isinstance(error, Six6Error) and self.store.staged() == staged_before
            if is_clean_refusal:
                raise
            self.failed_items[key] = as_failure(error)
            raise StartOver from error

    def alone(self, name: str, work: Callable[[], T]) -> T | None:
        """Does work that nobody is waiting for. If it fails, it is undone and gives a warning: "Could not NAME"."""
        try:
            with self.all_or_nothing(name):
                return work()
        except NotRecorded:
            raise
        except Six6Error as failure:
            self._warn(name, failure)
            return None

    def each_alone(self, items: Iterable[Item], verb: str, work: Callable[[Item], object]) -> None:
        """Works on each item alone, under the name "VERB ID"."""
        for item in items:
            self.alone(f"{verb} {item.id}", partial(work, item))

    def _warn(self, work: str, failure: Six6Error) -> None:
        self.notices.append(Notice("skipped", "warn", f"Could not {work}: {failure.message}", failure.remedy))

    def process_inbox(self, handle: Callable[[Task], list[Thought]], only_type: str = "") -> list[Thought]:
        """Passes each of this job's due tasks to `handle`, which raises `Invalid` for one that can never work."""

        def handle_alone(task: Task) -> list[Thought]:
            with self.all_or_nothing(f"carry out a task of type {one_line(task.type)}", repr(task)):
                thoughts = handle(task)
            if has_secret(task.msg or task.reason or ""):
                thoughts.append(Thought("A line of the inbox held a secret, which I masked. Revoke it"))
            return thoughts

        return inbox.process_inbox(self.store, self.now, self.job.name, handle_alone, self._give_up, only_type)

    def reply(self, command: Evidence, template: str, **values: object) -> str:
        """Queues a reply to a command, from `templates/replies`, and returns the id of the write."""
        body = render(f"replies/{template}", is_spoken=is_part(command.id), **values)
        return self.say(command, body, refuses=template in _REFUSALS)

    def say(self, command: Evidence, body: str, *, refuses: bool = False, after: Sequence[str] = ()) -> str:
        """Queues a text where a command was given, or has it printed in the terminal. Returns the id of the write.

        The id comes from the command, so a command gets one reply whichever module gives it. All that comes of one
        message in one run is joined in one comment.
        """
        message_id = message_of(command.id)
        is_spoken = command.id != message_id
        action = Action(verb="comment", repo=command.repo, number=command.number or 0)
        if command.commit:
            action = Action(verb="comment_on_commit", repo=command.repo, commit=command.commit)
        write_id = digest(f"reply:{message_id}", action.verb, action.repo)
        if not command.number and not command.commit:
            self.command_line_replies.append(
                CommandLineReply(message_id, body + self.masking_notice(message_id), refuses)
            )
            if is_spoken:
                self._keep_for_terminal(body)
            return write_id
        earlier = self.outbox.get(write_id) if is_spoken else None
        if earlier is None:
            action.body = body + self.masking_notice(message_id)
            return self.enqueue(write_id, action, command.at, after=list(after), refuses=message_id if refuses else "")
        if earlier.status == "pending" and earlier.queued_at == self.now:
            action.body = f"{earlier.action.body}\n{body}"
            joined = Write(id=write_id, action=action, queued_at=self.now, cause_at=command.at)
            joined.after = [*earlier.after, *after]
            self.outbox.update(joined)
            return write_id
        action.body = body
        return self.enqueue(
            digest(f"reply:{command.id}", action.verb, action.repo), action, command.at, after=list(after)
        )

    def _keep_for_terminal(self, body: str) -> None:
        """Keeps a reply to talk for a while, since a terminal has no thread in which a model could read it again."""
        stored = TERMINAL_REPLIES.load(self.store)
        recent = [reply for reply in stored.replies if self.now - reply.at < TERMINAL_TALK]
        stored.replies = [*recent, TerminalReply(at=self.now, text=body)]
        TERMINAL_REPLIES.save(self.store, stored)

    def place_of(self, task: Task) -> Evidence | None:
        """Returns where to report on a task: where it was set, or else on the home issue that it names."""
        home = self.access.home
        if task.cause or not task.issue_number or (task.repo or home).lower() != home.lower():
            return task.cause
        subject = thread_subject(home, task.issue_number)
        key = digest(task.ts, task.msg, task.reason, subject)
        return Evidence(id=key, subject=subject, label=subject, at=self.now - self.settings.senses.background)

    def notify(self, message: Message) -> None:
        """Queues a message for the addresses in `SIX6_NOTIFY`, if there are any. It goes out once the step is saved."""
        if self.access.notifies:
            record = NOTIFICATIONS.load(self.store)
            record.waiting = [*record.waiting, message][-MOST_WAITING:]
            NOTIFICATIONS.save(self.store, record)

    def masking_notice(self, command_id: str) -> str:
        """Returns the end of a reply which says that the command's words lost a secret, or "" if they did not."""
        signal = self.world.journal.get(message_of(command_id))
        return "\n" + render("replies/masked") if signal and MASKED in signal.facts else ""

    def reply_to_task(self, task: Task, template: str, **values: object) -> None:
        """Replies to the command that a task came from, if it came from one."""
        if command := _command_behind(task):
            self.reply(command, template, **values)

    def _give_up(self, task: Task, error: Six6Error) -> Thought:
        """Tells whoever gave the task why it cannot be done. With nobody to tell, keeps it in the dead letter."""
        if command := _command_behind(task):
            self.reply(command, "cannot", error=error)
            return Thought(f"Could not do as asked: {error.message}", [command])
        dead_letter(self.store, INBOX.name, task.as_data(), str(error), self.now)
        return Thought(f"Gave up on a task, and kept it in deadletter/: {error.message}")

    def _repos_with_cursor(self, source: str) -> set[str]:
        cursor_keys = CURSORS.view(self.store).sources
        return {key.rpartition(":")[0] for key in cursor_keys if key.endswith(f":{source}")}


def has_tasks(context: Context) -> bool:
    """Says whether `process_inbox` would find a task. It is the `is_due` of a job that does nothing else."""
    return any(inbox.is_due(task, context.now, context.job.name) for task in INBOX.view(context.store))


def _command_behind(task: Task) -> Evidence | None:
    return task.cause if task.cause and ":command:" in task.cause.id else None


JobFunction = Callable[[Context], list[Thought]]
"""It does whatever is due. What it stages without a thought is saved only with a real change."""
