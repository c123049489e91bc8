"""Turns `remind me every`, `every`, `when` and `research` into a routine, or refuses with the reason."""

import re
from collections import Counter
from datetime import datetime, timedelta

from six6_bot.agent.budget import SHARES
from six6_bot.agent.personas import ROUTINE
from six6_bot.modules import Context
from six6_bot.modules.routines import events
from six6_bot.modules.routines.reminders import checked_text
from six6_bot.protocol.base import time_of
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import ROUTINES
from six6_bot.protocol.reminders import Reminders, Routine, digits_of_id
from six6_bot.text.inert import one_line
from six6_bot.text.times import UnclearTime
from six6_bot.text.times.commands import repetition_in, text_of, without_opening, without_quotations
from six6_bot.text.times.schedules import SCHEDULES, Schedule, split_schedule
from six6_bot.text.triggers import read_trigger

_NEEDS_NO_MODEL = re.compile(r"(?i)(?:please )?(?:remind (?:me|us)\b|(?:(?:tell|notify|ping) me|let me know)\W*$)")
_NIGHTLY = "every day at 03:00"
_MONTH = timedelta(days=30)
_FEWEST_CALLS = 2
"""One to call the tools, and one to answer."""


def repeats(task: Task) -> bool:
    """Says whether a task of the type `remind` asks for a reminder that comes again."""
    return not task.due and bool(repetition_in(without_quotations(without_opening(one_line(task.msg or "")))))


def take(context: Context, stored: Reminders, task: Task) -> Thought:
    """Keeps the routine that a task asks for, and replies with how it was read."""
    cause = task.cause
    routine_id = f"routine-{digits_of_id(cause.id if cause else task.as_line())}"
    if any(other.id == routine_id for other in stored.routines):
        return Thought("That routine was set already").as_bookkeeping()
    if len(stored.routines) >= ROUTINES:
        remedy = "`/six6 routines` lists them, and `/six6 stop ID` ends one."
        raise Invalid(f"There are {ROUTINES} routines already, which is the most that I keep", remedy)
    set_at = cause.at if cause else time_of(task.ts) or context.now
    routine = Routine(id=routine_id, source=cause, set_at=set_at, since=set_at)
    if cause and cause.repo == context.access.home:
        routine.thread = cause.number or 0
    _read_order(context, task, routine)
    if routine.kind != "reminder":
        _check_that_it_fits(context, routine, stored.routines)
    title = events.look_up(context, routine) if routine.awaited_repo else ""
    stored.routines.append(routine)
    due = routine.due(context.settings.zone)
    first_time = context.when(due) if due else ""
    has_model = context.agent.has_model(ROUTINE)
    context.reply_to_task(task, "routine_set", routine=routine, first_time=first_time, title=title, has_model=has_model)
    text = f"Set a routine that runs {routine.trigger}: {routine.text or 'say so'}"
    return Thought(text, [cause] if cause else [], "person", routine.id)


def _read_order(context: Context, task: Task, routine: Routine) -> None:
    """Fills in the routine's trigger, kind and text."""
    words = re.sub(rf"(?i)^{task.type} ", "", one_line(task.msg or ""))  # A model may repeat the command's name.
    set_at = context.local(routine.set_at)
    if task.type == "research":
        routine.schedule, _ = split_schedule(_NIGHTLY, set_at)
        routine.kind = "research"
    elif task.type == "when":
        words = _read_trigger(context, routine, words)
    else:
        routine.schedule, words = _read_schedule(task.type, words, set_at)
    if task.type in ("every", "when") and words:
        mere_reminder = _NEEDS_NO_MODEL.match(words)
        routine.kind = "reminder" if mere_reminder else "task"
        words = text_of(words[mere_reminder.end() :]) if mere_reminder else words
    routine.text = checked_text(words, task)
    if routine.schedule and not routine.text:
        raise Invalid("That does not say what to do", "Put it at the end, as in `every friday sum up the week`.")
    if routine.kind == "task" and routine.schedule and routine.schedule.is_hourly:
        raise Invalid("A routine that needs a model runs daily at most", "Give it a day and a time.")


def _read_schedule(command: str, words: str, now: datetime) -> tuple[Schedule, str]:
    try:
        return split_schedule(f"every {words}" if command == "every" else words, now, is_task=command == "every")
    except UnclearTime as error:
        form = "every WHEN: TASK" if command == "every" else "remind me every WHEN to TEXT"
        raise Invalid(str(error), f"Write `{form}`, where WHEN is such as {SCHEDULES}.") from None


def _read_trigger(context: Context, routine: Routine, words: str) -> str:
    """Fills in what the routine waits for, and returns its task."""
    trigger = read_trigger(words)
    if trigger is None:
        raise Invalid("I cannot tell what to wait for", "Write `when owner/name releases` or `when #12 closes`.")
    routine.awaited_repo = trigger.repo or context.access.project
    routine.awaited_number = trigger.number
    if not trigger.is_release and not trigger.number:
        if not routine.thread:
            raise Invalid('There is no thread here for "this" to mean', "Give its number.")
        routine.awaited_repo = context.access.home
        routine.awaited_number = routine.thread
    return trigger.task


def _check_that_it_fits(context: Context, new: Routine, others: list[Routine]) -> None:
    """Refuses a routine with which one of its days, or the month, would pass the routines' share of the budget."""
    tokens: Counter[object] = Counter()
    calls: Counter[object] = Counter()
    for routine in (each for each in [*others, new] if each.kind != "reminder"):
        for day in _days_of(context, routine):
            tokens[day] += routine.likely_tokens
            calls[day] += _FEWEST_CALLS
    days = _days_of(context, new)
    for setting, needed in (
        ("daily_calls", max(calls[day] for day in days)),
        ("daily_tokens", max(tokens[day] for day in days)),
        ("monthly_tokens", tokens.total()),
    ):
        allowed = int(SHARES["routines"] * getattr(context.settings.budget, setting))
        if needed > allowed:
            raise Invalid(
                f"That will not fit the budget. Routines may use a quarter of `budget.{setting}`, which is "
                f"{allowed:,}, and with this one they would need about {needed:,}",
                "Run it less often or on another day, stop another one, or raise that setting.",
            )


def _days_of(context: Context, routine: Routine) -> list[object]:
    """Returns the days of its runs within a month, or of its next. One that awaits an event gets a day of its own."""
    if routine.schedule is None:
        return [routine.id]
    zone = context.settings.zone
    times = [routine.schedule.next_after(context.now, zone)]
    while (later := routine.schedule.next_after(times[-1], zone)) < (routine.ends_at or context.now + _MONTH):
        times.append(later)
    return [context.day_of(each) for each in times]
