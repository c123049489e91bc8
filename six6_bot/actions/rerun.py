"""Starts the failed jobs of a workflow run again."""

from datetime import datetime
from typing import cast

from six6_bot.actions.verb import Verb
from six6_bot.github.forge import Forge
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker


class Rerun(Verb):
    name = "rerun"
    past_tense = "Re-ran"
    # By the time that the permission is granted the run is stale, and the reply to the maintainer must not wait.
    most_refusals = 0

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        cast(Forge, tracker).ci.rerun_failed_jobs(action.repo, action.number)
        return Receipt(at=now, number=action.number)

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        run = cast(Forge, tracker).ci.run(write.action.repo, write.action.number)
        has_restarted = run.run_attempt > write.action.attempt or run.status != "completed"
        return Receipt(at=now, number=run.id, url=run.html_url) if has_restarted else None

    def may_have_been_undone(self, tracker: Tracker, action: Action, since: datetime) -> bool:
        """Always says yes: nothing proves that a re-run did not start, and a second one could deploy twice."""
        return True

    def thread_of(self, action: Action) -> int:
        return 0  # Its number is that of a run.

    def target(self, action: Action) -> str:
        return f"run {action.number}"
