"""Monitor: keeps `data/health.json`, and says once when something breaks and once when it recovers."""

from datetime import datetime

from six6_bot.modules import Context
from six6_bot.modules.monitor import status
from six6_bot.modules.monitor.checks import STATE_SIZE, size_notices, state_notices
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.health import NO_TOKEN, Check, Health, Status
from six6_bot.store.files import HEALTH
from six6_bot.store.last_run import noted_run
from six6_bot.store.unreadable import unreadable_notices
from six6_bot.text.inert import outside_line
from six6_bot.threads.unseen import refused_kind

_FROM_GOOD_TO_BAD = ("ok", "warn", "error")


def run(context: Context) -> list[Thought]:
    """Turns the run's notices into health checks, saves them, and queues what the status Issue needs."""
    health = HEALTH.load(context.store)
    context.notices.extend(_own_notices(context))
    checks = [as_check(notice) for notice in dict.fromkeys([*context.earlier_notices, *context.notices])]
    failing = {check.name: check for check in checks if check.status != "ok"}

    thoughts = _describe_changes(health, failing)
    is_first_check = not health.updated_at
    if is_first_check and not thoughts and context.is_idle:
        thoughts.append(Thought("First health check: all is well"))

    jobs_with_thoughts = set(context.jobs_with_thoughts)
    if not context.is_idle:
        jobs_with_thoughts |= {jobs.MEMORY.name, jobs.BRIEF.name}  # They rewrite the pages after any change.
    if thoughts:
        jobs_with_thoughts.add(jobs.MONITOR.name)
    health.unread_since = _unread_since(context, health, checks)
    update(health, checks, context.agent.models, jobs_with_thoughts, context.now)
    HEALTH.save(context.store, health)

    thoughts += status.open_once(context)
    thoughts += status.queue_fault_reports(context, failing)
    return thoughts


def _own_notices(context: Context) -> list[Notice]:
    """Makes the monitor's own checks, and returns what the run has not reported already."""
    store = context.store
    notices = [*state_notices(store, context.settings, context.now, has_model=bool(context.agent.models))]
    notices += unreadable_notices(store)
    if context.wants_check(STATE_SIZE):
        notices += size_notices(store)
    already_reported = {str(notice) for notice in context.earlier_notices}
    return [notice for notice in notices if str(notice) not in already_reported]


def _unread_since(context: Context, before: Health, checks: list[Check]) -> datetime | None:
    """Returns since when the project has not been read on GitHub, or None if this run has read it.

    That is the time of the last good run. Where that is not known, as on Actions, it is the time of the first bad one.
    """
    project = context.access.project
    failed = {check.name for check in checks if check.status != "ok"}
    every_kind = {refused_kind(project, "issue").source, refused_kind(project, "pull").source}
    has_no_threads = every_kind <= {check.name for check in checks}
    if failed.isdisjoint([NO_TOKEN, project, f"{project} repository"]) and not has_no_threads:
        return None
    if before.unread_since:
        return before.unread_since
    previous = noted_run(context.store)
    return max(previous.at, before.last_change or previous.at) if previous else context.now


def _describe_changes(before: Health, failing: dict[str, Check]) -> list[Thought]:
    """Returns a thought for each check that has begun to fail, and for each that has stopped failing."""
    failed_before = {check.name: check for check in before.own_checks() if check.status != "ok"}
    broken = [Thought(f"Needs care: {check.message}") for name, check in failing.items() if name not in failed_before]
    mended = sorted(failed_before.keys() - failing.keys())
    return broken + [Thought(f"No longer a problem: {name}. It was: {failed_before[name].message}") for name in mended]


def update(health: Health, checks: list[Check], models: list[str], jobs_with_thoughts: set[str], now: datetime) -> None:
    """Puts the checks and each job's schedule into `health`. What other programs wrote about a job is kept."""
    records = health.modules if isinstance(health.modules, dict) else {}
    for job in jobs.JOBS:
        record = records[job.name] if isinstance(records.get(job.name), dict) else {}
        last_work = now.isoformat() if job.name in jobs_with_thoughts else record.get("last_work")
        records[job.name] = record | {"due": job.due, "last_work": last_work}
    health.status = max((check.status for check in checks), key=_FROM_GOOD_TO_BAD.index, default="ok")
    health.modules = records
    health.checks = list(checks)
    health.models = models
    health.updated_at = now.isoformat()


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
