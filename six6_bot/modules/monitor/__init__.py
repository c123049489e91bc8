"""Monitor: keeps `data/health.json`, and says once when something breaks and once when it recovers."""

from collections.abc import Iterator
from datetime import datetime

from six6_bot.modules import Context
from six6_bot.modules.monitor import limits, status
from six6_bot.modules.monitor.progress import progress_notices
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.health import Check, Health, Status
from six6_bot.protocol.outbox import Write
from six6_bot.store.disk import Store
from six6_bot.store.files import HEALTH, OUTBOX
from six6_bot.store.unreadable import unreadable_notices
from six6_bot.text.inert import outside_line

_MOST_FILES_NAMED = 3


def run(context: Context) -> list[Thought]:
    """Turns the run's notices into health checks, saves them, and queues what the status Issue needs."""
    health = HEALTH.load(context.store)
    _add_own_notices(context)
    checks = [as_check(notice) for notice in dict.fromkeys([*context.earlier_notices, *context.notices])]
    failing = {check.name: check for check in checks if check.status != "ok"}

    thoughts = _describe_changes(health, failing)
    is_first_check = not health.updated_at
    if is_first_check and not thoughts and context.is_idle:
        thoughts.append(Thought("First health check: all is well"))

    jobs_with_thoughts = set(context.jobs_with_thoughts)
    if jobs_with_thoughts:
        jobs_with_thoughts.add(jobs.MEMORY.name)  # It rewrites NOW.md after any other job's thought.
    if thoughts:
        jobs_with_thoughts.add(jobs.MONITOR.name)
    update(health, checks, context.agent.models, jobs_with_thoughts, context.now)
    HEALTH.save(context.store, health)

    thoughts += status.open_once(context)
    thoughts += status.queue_fault_reports(context, failing)
    return thoughts


def _add_own_notices(context: Context) -> None:
    """Runs the monitor's own checks, and adds their notices to those of the run."""
    store = context.store
    has_model = bool(context.agent.models)
    already_reported = {str(notice) for notice in context.earlier_notices}
    for notice in state_notices(store, OUTBOX.view(store)):
        if str(notice) not in already_reported:
            context.notices.append(notice)
    context.notices.extend(unreadable_notices(store))
    context.notices.extend(progress_notices(store, has_model=has_model))
    if has_model:
        context.notices.extend(limits.budget_notices(store, context.settings, context.now))
    if context.wants_check(limits.STATE_SIZE):
        context.notices.extend(limits.size_notices(store))


def _describe_changes(before: Health, failing: dict[str, Check]) -> list[Thought]:
    """Returns a thought for each check that has begun to fail, and for each that has stopped failing."""
    failed_before = {check.name for check in before.own_checks() if check.status != "ok"}
    thoughts = []
    for name, check in failing.items():
        if name not in failed_before:
            thoughts.append(Thought(f"Needs care: {check.message}"))
    for name in sorted(failed_before):
        if name not in failing:
            thoughts.append(Thought(f"No longer a problem: {name}"))
    return thoughts


def update(health: Health, checks: list[Check], models: list[str], jobs_with_thoughts: set[str], now: datetime) -> None:
    """Puts the checks and each job's schedule into `health`. What other programs wrote about a job is kept."""
    records = health.modules if isinstance(health.modules, dict) else {}
    for job in jobs.JOBS:
        record = records[job.name] if isinstance(records.get(job.name), dict) else {}
        last_work = now.isoformat() if job.name in jobs_with_thoughts else record.get("last_work")
        records[job.name] = record | {"due": job.due, "last_work": last_work}
    health.status = _worst_status(checks)
    health.modules = records
    health.checks = list(checks)
    health.models = models
    health.updated_at = now.isoformat()


def _worst_status(checks: list[Check]) -> Status:
    statuses = {check.status for check in checks}
    if "error" in statuses:
        return "error"
    if "warn" in statuses:
        return "warn"
    return "ok"


def as_check(notice: Notice) -> Check:
    """Returns a notice as the health file stores it. Anything less than a warning counts as passing."""
    check_status: Status = notice.level if notice.level in ("warn", "error") else "ok"
    return Check(
        name=notice.source,
        status=check_status,
        message=outside_line(notice.message),
        remedy=outside_line(notice.remedy),
        unseen=notice.level == "info",
    )


def state_notices(store: Store, outbox: list[Write]) -> Iterator[Notice]:
    """Yields a warning if there are dead letters, and one for each error that holds up a write."""
    if dead_letter_files := store.names("deadletter/[!.]*"):
        file_list = ", ".join(dead_letter_files[:_MOST_FILES_NAMED])
        if len(dead_letter_files) > _MOST_FILES_NAMED:
            file_list += " and more"
        message = f"What could not be read or done is kept in {file_list}"
        yield Notice("dead letters", "warn", message, remedy="Look at it, then delete it.")
    errors = {write.error for write in outbox if write.error and not write.settled}
    for error in sorted(errors):
        yield Notice("outbox", "warn", error)
