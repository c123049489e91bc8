"""Monitor: keeps the schedule and `data/health.json`. One notice when something breaks, one when it recovers."""

from collections.abc import Iterator
from datetime import datetime

from six6_bot.modules import Context
from six6_bot.modules.monitor import limits, status
from six6_bot.modules.monitor.schedule import schedule
from six6_bot.modules.monitor.stages import stage_notices
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.health import Check, Health, Status
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import HEALTH, OUTBOX
from six6_bot.text.inert import one_line

_WORST_FIRST: tuple[Status, ...] = ("error", "warn", "ok")


def run(context: Context) -> list[Thought]:
    store = context.store
    health = HEALTH.load(store)
    said = set(map(str, context.notices))
    context.notices += [notice for notice in state_notices(store, OUTBOX.view(store)) if str(notice) not in said]
    context.notices += stage_notices(store, has_model=bool(context.agent.models))
    context.notices += limits.budget_notices(store, context.settings, context.now) if context.agent.models else []
    context.notices += limits.size_notices(store) if context.wants_check(limits.STATE_SIZE) else []
    checks = [as_check(notice) for notice in dict.fromkeys(context.notices)]
    was = {check.name for check in health.own_checks() if check.status != "ok"}
    broken = {check.name: check for check in checks if check.status != "ok"}
    thoughts = [Thought(f"Needs care: {check.message}") for name, check in broken.items() if name not in was]
    thoughts += [Thought(f"No longer a problem: {name}") for name in sorted(was - broken.keys())]
    if not (health.updated_at or context.jobs_with_thoughts or thoughts):
        thoughts.append(Thought("First health check: all is well"))
    jobs_with_thoughts = (
        context.jobs_with_thoughts
        | ({"monitor"} if thoughts else set())
        | ({"memory"} if context.jobs_with_thoughts else set())
    )
    update(health, context.settings, checks, context.agent.models, jobs_with_thoughts, context.now)
    HEALTH.save(store, health)
    return thoughts + status.open_once(context) + status.speak(context, broken)


def update(
    health: Health,
    settings: Settings,
    checks: list[Check],
    models: list[str],
    jobs_with_thoughts: set[str],
    now: datetime,
) -> None:
    jobs = health.modules if isinstance(health.modules, dict) else {}
    for job, due in schedule(settings).items():
        record = jobs[job] if isinstance(jobs.get(job), dict) else {}
        jobs[job] = record | {
            "due": due,
            "last_work": now.isoformat() if job in jobs_with_thoughts else record.get("last_work"),
        }
    statuses = {"ok", *(check.status for check in checks)}
    health.status = next(status for status in _WORST_FIRST if status in statuses)
    health.modules, health.checks, health.models, health.updated_at = jobs, list(checks), models, now.isoformat()


def as_check(notice: Notice) -> Check:
    status: Status = notice.level if notice.level in ("warn", "error") else "ok"
    message, remedy = one_line(notice.message), one_line(notice.remedy)
    return Check(name=notice.source, status=status, message=message, remedy=remedy, unseen=notice.level == "info")


def state_notices(store: Store, outbox: list[Write]) -> Iterator[Notice]:
    if kept := store.names("deadletter/[!.]*"):
        message = f"What could not be read or done is kept in {', '.join(kept[:3])}{' and more' * (len(kept) > 3)}"
        yield Notice("dead letters", "warn", message, "Look at it, then delete it.")
    for error in sorted({write.error for write in outbox if write.error and not write.settled}):
        yield Notice("outbox", "warn", error)
