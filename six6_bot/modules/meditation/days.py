"""Finds the finished days that are due, with the outside evidence of each."""

import math
from dataclasses import dataclass, field
from datetime import date, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.memory import Meditation
from six6_bot.store import daily_log
from six6_bot.store.files import CURSORS, RECENT_LOGS, advance_reader, reader_position
from six6_bot.threads.event import News

_READER = "meditation"
_CLOCK_TOLERANCE = timedelta(days=1)
"""A signal that is further in the future than this has a wrong date, and is left out."""


@dataclass
class Day:
    """What meditation has yet to read of one day: its signals, and the notes that people wrote in its logs."""

    date: date
    signals: list[News] = field(default_factory=list)
    notes: list[daily_log.LogEntry] = field(default_factory=list)


def take_due(context: Context, state: Meditation, today: date) -> list[Day]:
    """Returns the days before today that have new signals or a changed log, oldest first, and records them as taken."""
    days: dict[date, Day] = {}
    position = context.world.journal.head
    for signal, signal_date in _pending_signals(context, state):
        if signal_date < today:
            days.setdefault(signal_date, Day(signal_date)).signals.append(signal)
        else:
            position = min(position, signal.seq - 1)
    advance_reader(context.store, _READER, position)
    if days:
        state.through = max(days)
        state.head = context.world.journal.head

    for log_name in _logs_to_check(context, state):
        log_date = daily_log.day_of(log_name)
        if log_date is None or log_date >= today:
            continue
        taken = state.logs.get(log_name, "")
        old_size, _, old_digest = taken.partition(" ")
        size = context.store.size(log_name)
        if (str(size) == old_size and not context.is_requested) or context.store.read_or_skip(log_name) is None:
            continue
        notes = daily_log.notes(context.store, log_name)
        notes_digest = daily_log.digest_of(notes)
        state.logs[log_name] = f"{size} {notes_digest}"
        if state.logs[log_name] == taken:
            continue
        day = days.setdefault(log_date, Day(log_date))  # A fact that was given in a terminal leaves no other trace.
        if notes_digest != old_digest:
            day.notes += notes
    return sorted(days.values(), key=lambda day: day.date)


def _logs_to_check(context: Context, state: Meditation) -> list[str]:
    """Fetches and names the logs that a person may have edited. `six6 meditate` checks them all.

    Of the old ones that are not in the folder, a run that is not idle fetches one batch, and the next on the next day.
    """
    log_names = daily_log.log_names(context.store)
    if not context.is_requested:
        lazy_files = context.store.lazy_files
        remote = [name for name in log_names if lazy_files and name in lazy_files.absent and name in state.logs]
        batches = math.ceil(len(remote) / RECENT_LOGS)
        in_turn = remote[context.now.toordinal() % batches :: batches] if remote and context.jobs_with_thoughts else []
        left_out = set(remote) - set(in_turn)
        log_names = [name for name in log_names if name not in left_out]
    context.store.prefetch(log_names)
    return log_names


def _pending_signals(context: Context, state: Meditation) -> list[tuple[News, date]]:
    """Returns each signal not yet taken, with its day. One that came too late for its own day goes with the next."""
    began_at = min(CURSORS.view(context.store).started.values(), default=context.now)
    first_day = state.through + timedelta(days=1) if state.through else context.day_of(began_at)
    pending = []
    for signal in context.world.news(reader_position(context.store, _READER)):
        signal_date = context.day_of(signal.at)
        is_misdated = signal.at > context.now + _CLOCK_TOLERANCE
        was_taken = signal.seq <= state.head and signal_date < first_day
        if not is_misdated and not was_taken:
            pending.append((signal, max(signal_date, first_day)))
    return pending
