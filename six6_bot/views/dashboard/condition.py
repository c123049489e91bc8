"""Works out whether the bot is running, which decides how far the rest of the page can be believed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.health import Check, failing
from six6_bot.rules.policy.mutes import pause_in_force
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH
from six6_bot.store.last_run import LastRun
from six6_bot.views.dashboard.deployment import Deployment

OUT_OF_DATE_AFTER = timedelta(days=2)
"""The age at which the last run, or the page itself, is too old. It allows for one daily run that GitHub drops."""

State = Literal["broken", "not started", "silent", "needs care", "paused", "replay", "well"]


@dataclass(frozen=True)
class Condition:
    """`last_change` is when a run last changed the state. A later run that found nothing shows only in `last_run`."""

    has_started: bool
    last_run: LastRun | None
    last_change: datetime | None
    silent_for: timedelta | None
    """How long there has been no sign of a run, if that is too long."""
    is_last_run_known: bool
    """False if only the state speaks of a run, so that there may have been idle ones since."""
    unread_since: datetime | None
    """Since when runs have not been able to read GitHub."""
    checks: list[Check]
    pause: Decision | None
    is_replay: bool

    @property
    def has_failed(self) -> bool:
        return self.last_run is not None and bool(self.last_run.error)

    @property
    def faults(self) -> list[Check]:
        return failing(self.checks)

    @property
    def is_current(self) -> bool:
        """Whether a recent run has read the project, so that an empty brief means that nothing is owed."""
        return self.has_started and not self.has_failed and not self.silent_for and not self.unread_since

    def known_until(self, now: datetime) -> datetime:
        """Returns where a chart or a table must end. A bot that has stopped knows nothing of the time since."""
        return now - self.silent_for if self.silent_for else now

    @property
    def state(self) -> State:
        """The word at the top of the page: the worst of those that apply."""
        if self.has_failed or any(check.status == "error" for check in self.checks):
            return "broken"
        if not self.has_started:
            return "not started"
        if self.silent_for:
            return "silent"
        if self.faults or self.unread_since:
            return "needs care"
        if self.pause:
            return "paused"
        return "replay" if self.is_replay else "well"


def condition_of(store: Store, deployment: Deployment, now: datetime) -> Condition:
    """Puts what the state says together with what is known of the runs."""
    health = HEALTH.view(store)
    last_change = health.last_change
    last_run = deployment.last_run
    is_last_run_known = last_run is not None
    if last_change and (last_run is None or last_run.at < last_change):
        last_run = LastRun(at=last_change)
    is_silent = last_run is not None and now - last_run.at > OUT_OF_DATE_AFTER and not deployment.is_replay
    checks = {(check.name, check.message): check for check in [*health.own_checks(), *deployment.checks]}
    return Condition(
        has_started=last_change is not None or store.exists(FINDINGS.name),
        last_run=last_run,
        last_change=last_change,
        silent_for=now - last_run.at if last_run and is_silent else None,
        is_last_run_known=is_last_run_known,
        unread_since=health.unread_since,
        checks=list(checks.values()),
        pause=pause_in_force(DECISIONS.view(store), now),
        is_replay=deployment.is_replay,
    )
