"""One run. Every workflow and every command does this same run, so any of them catches up for the others."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TypeVar

from six6_bot.agent.agent import Agent
from six6_bot.github.forge import Forge
from six6_bot.modules import CommandLineReply, Context
from six6_bot.protocol import jobs
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import LostRace, Notice, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.jobs import Job, Stage
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.ports import Deadline, StateBackend, Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.reading import Sense
from six6_bot.runtime import ageing, claims, delivery, front, notifying, pages, receipts, recovery, renaming, sensing
from six6_bot.runtime.attempt import Attempt
from six6_bot.runtime.hearing import show_as_heard
from six6_bot.runtime.notifier import NOTIFY, Notifier
from six6_bot.runtime.own_posts import own_posts
from six6_bot.sources.notes import NotesSense
from six6_bot.sources.registry import label_of
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, FINDINGS, INBOX
from six6_bot.text.phrases import count
from six6_bot.threads.world import World

Result = TypeVar("Result")
Step = Callable[[Context], tuple[list[Thought], Result]]
"""Stages changes, and returns its thoughts and a result for the caller. With no thought, nothing is saved."""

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
    requested_job: Job | None = None
    can_post: bool = True
    public: bool = False
    """Whether anyone can read the state."""
    setup_notices: Sequence[Notice] = ()
    notifier: Notifier | None = None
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
            attempt = self._deliver(attempt, claimed)
        if self.notifier and attempt.messages:
            attempt = self._notify(attempt, self.notifier)
        if self.commit_subjects and self.can_post and self.deadline.left:
            attempt.notices += pages.edit_status_issue(attempt.context, self.tracker)
        return list(dict.fromkeys(attempt.notices))

    def execute_step(self, job: Job, step: Step[Result]) -> Result:
        """Runs and publishes just one step under a job's name. Nothing is sensed and nothing is posted.

        A step that loses the race to push is run again, so the result is that of its last attempt.
        """
        results = []

        def module(context: Context) -> list[Thought]:
            thoughts, result = step(context)
            results.append(result)
            return thoughts

        def work(attempt: Attempt) -> None:
            self._recover(attempt)
            attempt.open_agent()
            attempt.step(job, module, vital=True)
            attempt.settle_model_usage()

        self._until_pushed(work, self.setup_notices)
        return results[-1]

    def write_pages(self) -> None:
        """Writes the README and NOW.md into the state folder, and publishes nothing."""
        context = self._new_context(())
        pages.update_now_page(context)
        pages.write_readme(context)
        self.store.commit()

    def _until_pushed(
        self, work: Callable[[Attempt], Result], notices: Sequence[Notice], *, fetch_first: bool = True
    ) -> tuple[Attempt, Result]:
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
                self.command_line_replies += attempt.command_line_replies
                return attempt, result

    def _new_context(self, notices: Sequence[Notice]) -> Context:
        return Context(
            now=self.now,
            settings=self.settings,
            store=self.store,
            world=self.world or World(self.store, self.access.project, self.settings, label_of),
            agent=self.agent,
            access=self.access,
            earlier_notices=notices,
            requested_job=self.requested_job,
        )

    def _think(self, attempt: Attempt) -> list[Write]:
        """Does all that comes before posting, and returns the writes that it has claimed."""
        self._recover(attempt)
        attempt.step(jobs.RECOVERY, renaming.follow, vital=True)
        self._refuse_private_state_in_public()
        attempt.open_agent()
        self.tracker.recall_own(own_posts(attempt.context))
        attempt.step(jobs.OUTBOX, self._settle_old_claims)
        self._sense(attempt, self.senses, self.deadline.share(_SENSING_SHARE))
        if self.can_post and isinstance(self.tracker, Forge):
            show_as_heard(attempt.context, self.tracker, attempt.sensed.signals)
        self._run_in_passes(attempt, Stage.LISTEN)
        shown_before = {finding.id for finding in FINDINGS.view(self.store).open}
        self._run_in_passes(attempt, Stage.THINK)
        if self._reads_a_note_just_written(attempt):
            self._run_in_passes(attempt, Stage.THINK)
        while self._finds_a_thread_changed(attempt, shown_before):
            self._run_in_passes(attempt, Stage.THINK)
        attempt.step(jobs.RECOVERY, recovery.quarantine_what_was_read)
        attempt.step(jobs.RECOVERY, ageing.archive_old)
        attempt.settle_model_usage()
        attempt.notices += self.agent.notices()
        if self.notifier:
            attempt.notices += notifying.as_warnings(notifying.stored_faults(self.store))
        attempt.stage(Stage.CHECK)
        claimed = self._claim(attempt)
        self._write_pages(attempt)
        if attempt.stage(Stage.ANNOUNCE):
            claimed += self._claim(attempt)
        if not claimed:  # Otherwise that waits for the receipts, which give a new question its address.
            self._claim_messages(attempt)
        return claimed

    def _recover(self, attempt: Attempt) -> None:
        attempt.step(jobs.RECOVERY, lambda _: recovery.recover(self.store, self.backend, self.now), vital=True)

    def _refuse_private_state_in_public(self) -> None:
        if self.public and CURSORS.view(self.store).holds_private:
            raise Six6Error(
                "This repository is public now, and its state branch holds private evidence",
                "Make it private again, or delete the branch six6-state and the bot's Issues about alerts.",
            )

    def _settle_old_claims(self, context: Context) -> list[Thought]:
        return receipts.record(context, delivery.check_old_claims(context, self.tracker))

    def _sense(self, attempt: Attempt, senses: Sequence[Sense], deadline: Deadline) -> bool:
        read = partial(sensing.sense, sensed=attempt.sensed, senses=senses, deadline=deadline)
        return attempt.step(jobs.SENSES, read, vital=True)

    def _run_in_passes(self, attempt: Attempt, stage: Stage) -> None:
        """Repeats a stage until its jobs are quiet, since they hand work to each other through files."""
        previous_inbox = None
        for _ in range(_MOST_PASSES):
            self.agent.paused = attempt.context.is_paused
            busy_jobs = attempt.stage(stage)
            inbox = self.store.read_bytes(INBOX.name)
            has_new_tasks = bool(inbox) and inbox != previous_inbox
            if not any(has_new_tasks or job.wakes_earlier_jobs for job in busy_jobs):
                break
            previous_inbox = inbox

    def _reads_a_note_just_written(self, attempt: Attempt) -> bool:
        """Reads the logs again if a command may have added a note, so that it need not wait for the next run."""
        if jobs.MEMORY.name not in attempt.context.jobs_with_thoughts:
            return False
        return self._sense(attempt, [sense for sense in self.senses if isinstance(sense, NotesSense)], self.deadline)

    def _finds_a_thread_changed(self, attempt: Attempt, shown_before: set[str]) -> bool:
        """Reads the threads that are about to be quoted or first shown, and says whether one has changed."""
        writes = claims.about_to_go_out(attempt.context, attempt.failed_jobs) if self.can_post else []
        findings = []
        if not attempt.context.is_idle:
            findings = [finding for finding in FINDINGS.view(self.store).open if finding.id not in shown_before]
        check = partial(
            sensing.read_before_showing,
            sensed=attempt.sensed,
            senses=self.senses,
            deadline=self.deadline,
            findings=findings,
            writes=writes,
        )
        return attempt.step(jobs.SENSES, check, vital=True)

    def _claim(self, attempt: Attempt) -> list[Write]:
        if not self.can_post or not self.deadline.left:
            return []
        claimed = claims.claim(attempt.context, self.agent.budget.run_id, attempt.failed_jobs)
        if claimed:
            self.store.commit()
            if attempt.context.is_idle:
                text = f"Took up {count(len(claimed), 'write')} that had to wait"
                attempt.record(jobs.OUTBOX.name, [Thought(text).as_bookkeeping()])
        return claimed

    def _write_pages(self, attempt: Attempt) -> None:
        attempt.step(jobs.BRIEF, front.record_front)
        if not attempt.context.is_idle and self.writes_pages:
            attempt.step(jobs.MEMORY, pages.update_now_page)
            attempt.step(jobs.BRIEF, pages.write_readme)

    def _deliver(self, attempt: Attempt, claimed: list[Write]) -> Attempt:
        """Posts the claimed writes, and pushes their receipts."""
        context = attempt.context
        self.store.rollback()  # Push protection may have changed the writes, and what is stored is what goes out.
        claimed = [stored for write in claimed if (stored := context.outbox.get(write.id))]
        results = delivery.Delivery(context, self.tracker, claimed).send(self.deadline)
        notices = [notice for notice in attempt.notices if notice.source != jobs.OUTBOX.name]
        notices += receipts.notices(results)
        try:
            attempt, _ = self._until_pushed(lambda new: self._record_results(new, results), notices, fetch_first=False)
        except NotRecorded as error:
            remedy = "The next run finds what was posted by its marker, and repeats nothing."
            raise Six6Error(f"The receipts could not be recorded. {error.message}", remedy) from None
        return attempt

    def _record_results(self, attempt: Attempt, results: list[delivery.DeliveryResult]) -> None:
        self._recover(attempt)
        attempt.step(jobs.OUTBOX, lambda context: receipts.record(context, results), vital=True)
        self._run_in_passes(attempt, Stage.FOLLOW_UP)
        attempt.stage(Stage.CHECK)
        self._write_pages(attempt)
        self._claim_messages(attempt)

    def _claim_messages(self, attempt: Attempt) -> None:
        if self.notifier and self.deadline.left:
            attempt.step(jobs.OUTBOX, partial(notifying.claim, notifier=self.notifier, due=attempt.messages))

    def _notify(self, attempt: Attempt, notifier: Notifier) -> Attempt:
        """Sends the claimed messages. It pushes again only if an address has begun or stopped failing."""
        faults = notifier.send(self.access.project, attempt.messages, self.deadline)
        if faults == notifying.stored_faults(self.store):
            return attempt

        def record(new: Attempt) -> None:
            self._recover(new)
            new.step(jobs.OUTBOX, partial(notifying.record_faults, faults=faults))
            new.stage(Stage.CHECK)
            self._write_pages(new)

        notices = [notice for notice in attempt.notices if notice.source != NOTIFY]
        notices += notifier.install_notices() + notifying.as_warnings(faults)
        attempt, _ = self._until_pushed(record, notices, fetch_first=False)
        return attempt
