"""Which finished days are due, and the outside evidence of each."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.memory import Meditation
from six6_bot.protocol.signals import Signal
from six6_bot.store import daily_log
from six6_bot.store.files import CURSORS, RECENT_LOGS, advance_reader, reader_position

_READER = "meditation"


@dataclass
class Day:
    date: date
    signals: list[Signal] = field(default_factory=list)
    notes: list[daily_log.Entry] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)
    """The logs that are taken with it, and the stamp of each."""


def due(context: Context, state: Meditation, today: date) -> list[Day]:
    days: dict[date, Day] = {}
    for signal, when in _pending(context, state):
        if when < today:
            days.setdefault(when, Day(when)).signals.append(signal)
    logs = daily_log.days(context.store)
    if context.requested_job != "meditate":
        logs = [name for name in logs[:-RECENT_LOGS] if name not in state.logs] + logs[-RECENT_LOGS:]
    context.store.prefetch(logs)
    for name in logs:
        when, stamp = daily_log.day_of(name) or today, state.logs.get(name, "").split()
        if when >= today or stamp[:1] == [str(size := (context.store.root / name).stat().st_size)]:
            continue
        notes, day = daily_log.notes(context.store, name), days.setdefault(when, Day(when))
        written = daily_log.digest_of(notes)
        day.logs[name] = f"{size} {written}"
        day.notes += notes if stamp[1:] != [written] else []
    return sorted(days.values(), key=lambda day: day.date)


def _pending(context: Context, state: Meditation) -> list[tuple[Signal, date]]:
    """Each signal with its day. One that came too late for its own day, or is background, goes with the next."""
    zone, started = context.settings.zone, CURSORS.view(context.store).started.values()
    first = (
        state.through + timedelta(days=1)
        if state.through
        else min(started, default=context.now).astimezone(zone).date()
    )
    pending = []
    for signal in context.world.log.after(reader_position(context.store, _READER)):
        when = signal.at.astimezone(zone).date()
        is_misdated = signal.at > context.now + timedelta(days=1)
        if not is_misdated and (signal.seq > state.head or when >= first):
            pending.append((signal, max(when, first)))
    return pending


def to_retry(context: Context, state: Meditation, today: date) -> list[Day]:
    found = []
    for when, retry in sorted(state.retries.items()):
        if retry.on <= today or context.requested_job == "meditate":
            signals = [signal for key in retry.signals if (signal := context.world.log.get(key))]
            found.append(
                Day(when, signals, [note for name in retry.logs for note in daily_log.notes(context.store, name)])
            )
    return found


def mark_taken(context: Context, state: Meditation, days: list[Day]) -> None:
    for day in days:
        state.logs |= day.logs
        if day.signals:
            state.through, state.head = day.date, context.world.log.head
    waiting = [signal.seq for signal, _ in _pending(context, state)]
    advance_reader(context.store, _READER, min(waiting, default=context.world.log.head + 1) - 1)
