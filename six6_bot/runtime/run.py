"""One run. Every workflow and every command does this same run, so any of them catches up for the others."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from six6_bot.agent.agent import Agent
from six6_bot.modules import (
    Context,
    Module,
    RepoAccess,
    autoloop,
    daydream,
    meditation,
    memory,
    monitor,
    tick,
    topic_lab,
)
from six6_bot.modules.memory.now import keep_current
from six6_bot.modules.monitor import status
from six6_bot.policy.feedback import feedback_kind
from six6_bot.policy.refusals import pause_in_force
from six6_bot.project.world import World
from six6_bot.protocol.errors import ForgeError, Gone, LostRace, Notice, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.ports import Deadline, StateBackend, Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.runtime import ageing, claims, delivery, receipts, recovery, renaming, sensing
from six6_bot.senses.reading import Sense
from six6_bot.senses.registry import label_of
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, DECISIONS, INBOX, README, SEEDS, STATUS_ISSUE
from six6_bot.store.signal_log import SignalLog
from six6_bot.text.phrases import count
from six6_bot.text.redact import redact
from six6_bot.views.brief import compose_brief
from six6_bot.views.log import commit_message, log_line

_THINKERS: dict[str, Module] = {
    "tick": tick.run,
    "autoloop": autoloop.run,
    "memory": memory.run,
    "meditation": meditation.run,
    "daydream": daydream.run,
    "topic-lab": topic_lab.run,
}
_MOST_PASSES = 4
_MOST_RACES = 6
_SENSING_SHARE = 0.4
_OUR_README = "<!-- six6 rewrites this page after every change. -->"


@dataclass
class Run:
    store: Store
    backend: StateBackend
    tracker: Tracker
    senses: Sequence[Sense]
    agent: Agent
    settings: Settings
    access: RepoAccess
    now: datetime
    deadline: Deadline
    requested_job: str = ""
    can_post: bool = True
    public: bool = False
    known: Sequence[Notice] = ()
    """What was noticed while the run was being set up."""
    world: World | None = None
    """A replay keeps one world for all of its runs."""
    subjects: list[str] = field(default_factory=list)
    """The subject of each commit that was made."""

    def execute(self) -> list[Notice]:
        """The caller holds the lock."""
        claimed = self._until_published(self._think)
        if claimed:
            thought_so_far, context = list(self.subjects), self._context
            outcomes = delivery.deliver(context, self.tracker, claimed, self.deadline)
            self.known = [n for n in context.notices if n.source != "outbox"] + receipts.notices(outcomes)
            try:
                self._until_published(lambda: self._report(outcomes), thought_so_far, refresh_first=False)
            except NotRecorded as error:
                remedy = "The next run finds what was posted by its marker, and repeats nothing."
                raise Six6Error(f"The receipts could not be recorded. {error.message}", remedy) from None
        if self.subjects:
            self._edit_status()
        return list(dict.fromkeys(self._context.notices))

    def _edit_status(self) -> None:
        """An edit can be repeated, so it needs no claim and no receipt. One that fails is made by a later run."""
        context, issue = self._context, STATUS_ISSUE.view(self.store)
        if not (status.is_wanted(context) and issue.repo == self.access.home and self.can_post and self.deadline.left):
            return
        try:
            self.tracker.rewrite(issue.repo, issue.number, redact(status.page(context))[: delivery.LONGEST_BODY])
        except Gone:
            return  # To delete it is to do without it.
        except ForgeError as error:
            context.notices.append(Notice("status", "warn", f"The status Issue is not up to date: {error.message}"))

    def only(self, name: str, module: Module) -> None:
        """One errand for one module, with nothing sensed and nothing delivered. The caller holds the lock."""

        def work() -> list[Write]:
            self._step("recovery", lambda _: recovery.recover(self.store, self.backend, self.now), vital=True)
            self.agent.open(self.store, self._publish_reservation, self._context.world)
            self._step(name, module, vital=True)
            self._settle_usage()
            return []

        self._until_published(work)

    def _until_published(
        self, work: Callable[[], list[Write]], subjects: Sequence[str] = (), *, refresh_first: bool = True
    ) -> list[Write]:
        """The push is the compare-and-swap. The loser of a race starts again from the new head."""
        races = 0
        while True:
            self.store.rollback()
            if refresh_first or races:
                self.backend.refresh(whole=False)
            world = self.world or World(SignalLog(self.store), self.access.project, label_of)
            self._context = Context(self.now, self.settings, self.store, world, self.agent, self.access)
            self._context.notices, self._context.requested_job = list(self.known), self.requested_job
            self._failed: set[str] = set()
            self.subjects = list(subjects)
            try:
                result = work()
                if self._context.jobs_with_thoughts:
                    self.backend.publish()
                return result
            except LostRace:
                races += 1
                if races == _MOST_RACES or not self.deadline.left:
                    raise
                time.sleep(random.uniform(0, 0.2 * races))

    def _think(self) -> list[Write]:
        context = self._context
        self._step("recovery", lambda _: recovery.recover(self.store, self.backend, self.now), vital=True)
        self._step("recovery", lambda _: renaming.follow(self.store, self.access.home, self.access.home_id), vital=True)
        if self.public and CURSORS.view(self.store).holds_private:
            raise Six6Error(
                "This repository is public now, and its state branch holds private evidence",
                "Make it private again, or delete the branch six6-state and the bot's Issues about alerts.",
            )
        self.agent.open(self.store, self._publish_reservation, context.world)
        self._step("outbox", lambda context: receipts.record(context, delivery.check_old_claims(context, self.tracker)))
        share = self.deadline.share(_SENSING_SHARE)
        self._step("senses", lambda context: sensing.sense(context, self.senses, share), vital=True, logged=False)
        self._run_modules()
        self._step("recovery", lambda _: recovery.quarantine(self.store, context.world.log.damaged, self.now))
        self._step("recovery", ageing.archive_old)
        self._settle_usage()
        context.notices += self.agent.notices()
        context.requested_job = self.requested_job
        self._step("monitor", monitor.run)
        claimed = self._claim()
        self._write_pages()
        return claimed

    def _run_modules(self) -> None:
        """Modules hand work on through the inbox, so they go round until it is quiet."""
        context, inbox = self._context, None
        for _ in range(_MOST_PASSES):
            self.agent.paused = self._is_paused()
            busy = {name for name, module in _THINKERS.items() if name not in self._failed and self._step(name, module)}
            context.requested_job, before, inbox = "", inbox, self.store.read_bytes(INBOX.name)
            if not busy or ("autoloop" not in busy and (not inbox or inbox == before)):
                break

    def _is_paused(self) -> bool:
        return pause_in_force(DECISIONS.view(self.store), self.now) is not None

    def _report(self, outcomes: list[delivery.DeliveryResult]) -> list[Write]:
        self._step("recovery", lambda _: recovery.recover(self.store, self.backend, self.now), vital=True)
        self._step("outbox", lambda context: receipts.record(context, outcomes), vital=True)
        if self._step("topic-lab", topic_lab.take_receipts):
            self._step("autoloop", autoloop.take_events)
        self._step("monitor", monitor.run)
        self._write_pages()
        return []

    def _step(self, name: str, module: Module, *, vital: bool = False, logged: bool = True) -> bool:
        """Runs one module as a transaction, and says whether it had a thought."""
        context = self._context
        try:
            thoughts = module(context)
        except NotRecorded:
            raise
        except Exception as error:
            self.store.rollback()
            if vital:
                raise
            self._failed.add(name)
            cause = str(error) if isinstance(error, Six6Error) else f"{type(error).__name__}: {error}"
            context.notices.append(Notice(name, "error", f"{name} failed and was rolled back: {cause}"))
            return False
        if not thoughts and not context.jobs_with_thoughts:
            self.store.rollback()
            return False
        if logged:
            lines = [log_line(name, thought) for thought in thoughts]
            daily_log.write_down(self.store, self.now.astimezone(self.settings.zone), lines)
        self.store.commit()
        if thoughts:
            self._record(name, thoughts)
        return bool(thoughts)

    def _record(self, name: str, thoughts: list[Thought]) -> None:
        message = commit_message(name, thoughts)
        self.backend.record(message, self.now)
        self.subjects.append(message.partition("\n")[0])
        self._context.jobs_with_thoughts.add(name)
        self._unpublished = True

    def _publish_reservation(self) -> None:
        """No push, no call."""
        self.store.commit()
        self._record("agent", [Thought("Set part of the budget aside, to think with a model")])
        self.backend.publish()
        self._unpublished = False

    def _settle_usage(self) -> None:
        if lines := self.agent.budget.lines:
            self.agent.settle(self.store)
            self.store.commit()
            if "agent" not in self._context.jobs_with_thoughts or not self._unpublished:
                spent = f"{count(len(lines), 'model call')} and {count(sum(line.tokens for line in lines), 'token')}"
                self._record("agent", [Thought(f"Spent {spent}")])

    def _claim(self) -> list[Write]:
        context = self._context
        if not (self.can_post and self.deadline.left and any(w.status == "pending" for w in context.outbox.writes())):
            return []
        outbox = context.outbox.copies()
        matters = {decision.id: decision.finding for decision in DECISIONS.view(self.store)}
        matters |= {seed.id: seed.as_finding(self.now) for seed in SEEDS.view(self.store)}
        feedback = context.feedback()
        weights = {key: feedback.weight(feedback_kind(finding)) for key, finding in matters.items()}
        behind, paused = context.repos_with_backlog(), self._is_paused()

        def is_ready(write: Write) -> bool:
            """An Issue that nobody asked for waits until a run has seen enough to know that it still matters."""
            if claims.is_resting(write, self.now) and not context.jobs_with_thoughts:
                return False
            if not write.attention:
                return True
            finding = None if self._failed or paused else matters.get(write.decision or write.seed)
            return finding is not None and (finding.urgent or finding.repo not in behind)

        claimed = claims.claim(outbox, self.settings, self.now, self.agent.budget.run, is_ready, weights)
        if claimed:
            context.outbox.update(*claimed)
            self.store.commit()
            if not context.jobs_with_thoughts:
                self._record("outbox", [Thought(f"Took up {count(len(claimed), 'write')} that had to wait")])
        return claimed

    def _write_pages(self) -> None:
        if self._context.jobs_with_thoughts:
            self._step("memory", keep_current)
            self._step("brief", _write_front_page)


def _write_front_page(context: Context) -> list[Thought]:
    """A README that a person wrote, as in a folder brought from elsewhere, is left alone."""
    if _OUR_README in (context.store.read(README) or _OUR_README):
        brief = compose_brief(context.store, context.settings, context.now)
        context.store.write(README, f"{brief.as_markdown()}\n{_OUR_README}\n")
    return []
