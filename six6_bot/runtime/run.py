"""One run. Every workflow and every command does this same run, so any of them catches up for the others."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TypeVar

from six6_bot.agent.agent import Agent
from six6_bot.modules import (
    CommandLineReply,
    Context,
    Module,
    assessing,
    autoloop,
    brief_editor,
    daydream,
    meditation,
    memory,
    monitor,
    tick,
    topic_lab,
)
from six6_bot.modules.memory.now import update_now_page
from six6_bot.modules.monitor import weekly
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import LostRace, Notice, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.ports import Deadline, StateBackend, Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.reading.reading import Sense
from six6_bot.rules.policy.mutes import pause_in_force
from six6_bot.runtime import ageing, claims, delivery, front, pages, receipts, recovery, renaming, sensing
from six6_bot.runtime.attempt import Attempt
from six6_bot.runtime.own_posts import own_posts
from six6_bot.sources.notes import NotesSense
from six6_bot.sources.registry import label_of
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, DECISIONS, FINDINGS, INBOX
from six6_bot.text.phrases import count
from six6_bot.threads.world import World

T = TypeVar("T")

_MODULES: dict[str, Module] = {
    "assessing": assessing.run,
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
"""The part of the deadline that reading may use."""


@dataclass
class Run:
    """Reads what is new, runs the modules, and posts what they have queued. The caller holds the state's lock."""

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
    """Whether anyone can read the state."""
    setup_notices: Sequence[Notice] = ()
    world: World | None = None
    """A replay keeps one world for all of its runs. Any other run builds its own."""
    writes_pages: bool = True
    """A replay's README and NOW.md are read only when it has ended, so it writes them once, with `write_pages`."""

    commit_subjects: list[str] = field(default_factory=list, init=False)
    """The subject of each commit that the run has published."""
    command_line_replies: list[CommandLineReply] = field(default_factory=list, init=False)

    def execute(self) -> list[Notice]:
        """Does everything that is due, and returns what the run has to say about itself."""
        attempt, claimed = self._until_pushed(self._think, self.setup_notices)
        if claimed:
            attempt = self._deliver(attempt.context, claimed)
        if self.commit_subjects and self.can_post and self.deadline.left:
            pages.edit_status_issue(attempt.context, self.tracker)
        return list(dict.fromkeys(attempt.context.notices))

    def execute_step(self, job: str, module: Module) -> None:
        """Runs just one step under a job's name. Nothing is sensed and nothing is posted."""

        def work(attempt: Attempt) -> None:
            self._recover(attempt)
            attempt.open_agent()
            attempt.step(job, module, vital=True)
            attempt.settle_model_usage()

        self._until_pushed(work, self.setup_notices)

    def write_pages(self) -> None:
        """Writes the README and NOW.md into the state folder, and publishes nothing."""
        context = self._new_context(())
        update_now_page(context)
        pages.write_readme(context)
        self.store.commit()

    def _until_pushed(
        self, work: Callable[[Attempt], T], notices: Sequence[Notice], *, fetch_first: bool = True
    ) -> tuple[Attempt, T]:
        """Does the work and pushes it. If another run has pushed first, does it again on top of that run's state."""
        races_lost = 0
        while True:
            self.store.rollback()
            if fetch_first or races_lost:
                self.backend.refresh(whole=False)
            attempt = Attempt(self._new_context(notices), self.backend)
            try:
                result = work(attempt)
                attempt.push()
            except LostRace:
                races_lost += 1
                if races_lost == _MOST_RACES or not self.deadline.left:
                    raise
                time.sleep(random.uniform(0, 0.2 * races_lost))
            else:
                self.commit_subjects += attempt.commit_subjects
                self.command_line_replies += attempt.context.command_line_replies
                return attempt, result

    def _new_context(self, notices: Sequence[Notice]) -> Context:
        return Context(
            now=self.now,
            settings=self.settings,
            store=self.store,
            world=self.world or World(self.store, self.access.project, self.settings, label_of),
            agent=self.agent,
            access=self.access,
            notices=list(notices),
            requested_job=self.requested_job,
        )

    def _think(self, attempt: Attempt) -> list[Write]:
        """Does all that comes before posting, and returns the writes that it has claimed."""
        context = attempt.context
        self._recover(attempt)
        attempt.step("recovery", self._follow_renaming, vital=True)
        self._refuse_private_state_in_public()
        attempt.open_agent()
        self.tracker.recall_own(own_posts(context))
        attempt.step("outbox", self._settle_old_claims)
        attempt.step("senses", self._sense, vital=True, logged=False)
        shown_before = {finding.id for finding in FINDINGS.view(self.store).open}
        self._run_modules(attempt)
        if self._reads_a_note_just_written(attempt):
            self._run_modules(attempt)
        while self._finds_a_thread_changed(attempt, shown_before):
            self._run_modules(attempt)
        context.requested_job = self.requested_job
        attempt.step("recovery", self._set_damaged_lines_aside)
        attempt.step("recovery", ageing.archive_old)
        attempt.step("brief-editor", brief_editor.run)
        attempt.settle_model_usage()
        context.notices += self.agent.notices()
        attempt.step("monitor", monitor.run)
        claimed = self._claim(attempt)
        self._write_pages(attempt)
        # The weekly comment comes last, since only the front's record knows what this run has found settled.
        if attempt.step("monitor", weekly.run):
            claimed += self._claim(attempt)
        return claimed

    def _recover(self, attempt: Attempt) -> None:
        attempt.step("recovery", lambda _: recovery.recover(self.store, self.backend, self.now), vital=True)

    def _set_damaged_lines_aside(self, context: Context) -> list[Thought]:
        """Covers the files that a run reads only at need."""
        world = context.world
        return recovery.quarantine(self.store, [*world.journal.damaged, *world.storage.take_damaged()], self.now)

    def _follow_renaming(self, context: Context) -> list[Thought]:
        return renaming.follow(self.store, self.access.home, self.access.home_id)

    def _refuse_private_state_in_public(self) -> None:
        if self.public and CURSORS.view(self.store).holds_private:
            raise Six6Error(
                "This repository is public now, and its state branch holds private evidence",
                "Make it private again, or delete the branch six6-state and the bot's Issues about alerts.",
            )

    def _settle_old_claims(self, context: Context) -> list[Thought]:
        return receipts.record(context, delivery.check_old_claims(context, self.tracker))

    def _sense(self, context: Context) -> list[Thought]:
        return sensing.sense(context, self.senses, self.deadline.share(_SENSING_SHARE))

    def _run_modules(self, attempt: Attempt) -> None:
        """Runs the modules in passes until they are quiet, since they hand work to each other through the inbox."""
        context = attempt.context
        previous_inbox = None
        for _ in range(_MOST_PASSES):
            self.agent.paused = pause_in_force(DECISIONS.view(self.store), self.now) is not None
            busy_jobs = set()
            for job, module in _MODULES.items():
                if job not in attempt.failed_jobs and attempt.step(job, module):
                    busy_jobs.add(job)
            context.requested_job = ""  # A job that was asked for by name is forced in the first pass only.
            inbox = self.store.read_bytes(INBOX.name)
            has_new_tasks = bool(inbox) and inbox != previous_inbox
            # The tick comes before them, and has yet to see a new decision or reminder.
            if not busy_jobs or (busy_jobs.isdisjoint({"autoloop", "memory"}) and not has_new_tasks):
                break
            previous_inbox = inbox

    def _reads_a_note_just_written(self, attempt: Attempt) -> bool:
        """Reads the logs again if a command may have added a note, so that it need not wait for the next run."""
        if "memory" not in attempt.context.jobs_with_thoughts:
            return False
        senses = [sense for sense in self.senses if isinstance(sense, NotesSense)]
        read = partial(sensing.sense, senses=senses, deadline=self.deadline)
        return attempt.step("senses", read, vital=True, logged=False)

    def _finds_a_thread_changed(self, attempt: Attempt, shown_before: set[str]) -> bool:
        """Reads the threads that are about to be asked about or first shown, and says whether one has changed."""
        findings = claims.about_to_be_asked(attempt.context, attempt.failed_jobs) if self.can_post else []
        if attempt.context.jobs_with_thoughts:
            findings += [finding for finding in FINDINGS.view(self.store).open if finding.id not in shown_before]
        check = partial(sensing.read_before_showing, senses=self.senses, deadline=self.deadline, findings=findings)
        return attempt.step("senses", check, vital=True, logged=False)

    def _claim(self, attempt: Attempt) -> list[Write]:
        if not self.can_post or not self.deadline.left:
            return []
        claimed = claims.claim(attempt.context, self.agent.budget.run_id, attempt.failed_jobs)
        if claimed:
            self.store.commit()
            if not attempt.context.jobs_with_thoughts:
                text = f"Took up {count(len(claimed), 'write')} that had to wait"
                attempt.commit("outbox", [Thought(text).as_bookkeeping()])
        return claimed

    def _write_pages(self, attempt: Attempt) -> None:
        attempt.step("brief", front.record_front, logged=False)
        if attempt.context.jobs_with_thoughts and self.writes_pages:
            attempt.step("memory", update_now_page)
            attempt.step("brief", pages.write_readme)

    def _deliver(self, context: Context, claimed: list[Write]) -> Attempt:
        """Posts the claimed writes, and pushes their receipts."""
        self.store.rollback()  # Push protection may have changed the writes, and what is stored is what goes out.
        claimed = [stored for write in claimed if (stored := context.outbox.get(write.id))]
        results = delivery.deliver(context, self.tracker, claimed, self.deadline)
        notices = [notice for notice in context.notices if notice.source != "outbox"] + receipts.notices(results)
        try:
            attempt, _ = self._until_pushed(lambda new: self._record_results(new, results), notices, fetch_first=False)
        except NotRecorded as error:
            remedy = "The next run finds what was posted by its marker, and repeats nothing."
            raise Six6Error(f"The receipts could not be recorded. {error.message}", remedy) from None
        return attempt

    def _record_results(self, attempt: Attempt, results: list[delivery.DeliveryResult]) -> None:
        self._recover(attempt)
        attempt.step("outbox", lambda context: receipts.record(context, results), vital=True)
        if attempt.step("topic-lab", topic_lab.mark_planted_after_delivery):
            attempt.step("autoloop", autoloop.take_seed_events)
        attempt.step("monitor", monitor.run)
        self._write_pages(attempt)
