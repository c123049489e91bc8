"""Bounds what a run reads, so that it costs no more in the tenth year than in the second.

Nothing is deleted. Runs stop reading the oldest signals, decisions and seeds, and `recall` and `why` still do.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import takewhile
from typing import TypeVar

from six6_bot.modules import Context
from six6_bot.protocol.base import Record
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import Signal
from six6_bot.senses import registry
from six6_bot.store.files import CARRIED, CURSORS, DECISIONS, FINDINGS, SEEDS, reader_position
from six6_bot.store.records import Lines
from six6_bot.text.phrases import count, day

R = TypeVar("R", bound=Record)

LARGE_FILE = 400_000
WORKING_BYTES = 7_000_000
_SLACK = 1.25
"""So that it happens now and then, and not with every shard."""
_AT_LEAST = timedelta(days=90)
_CARRIED_EACH = 20


def archive_old(context: Context) -> list[Thought]:
    """About once a day, since that is how often a shard is begun."""
    if not context.world.log.began_a_shard or context.repos_with_backlog():
        return []
    context.world.log.began_a_shard = False
    long_ago, still_open = context.now - _AT_LEAST, {finding.id for finding in FINDINGS.view(context.store).open}
    return [
        *_archive(context, DECISIONS, lambda decision: _is_spent(decision, long_ago) and decision.id not in still_open),
        *_archive(
            context,
            SEEDS,
            lambda seed: bool(seed.status == "composted" and seed.growth and seed.growth.decays_at < long_ago),
        ),
        *_narrow_signals(context),
    ]


def _is_spent(decision: Decision, before: datetime) -> bool:
    """A no, a mute, and whatever can come back in other words must stay where every module looks."""
    is_moot = decision.status in ("withdrawn", "dismissed", "remembered")
    is_over = decision.status in ("approved", "expired") and decision.finding.rule in ("ci", "alert", "report")
    return (is_moot or is_over) and not decision.muted and (decision.settled_at or before) < before


def _archive(context: Context, file: Lines[R], is_old: Callable[[R], bool]) -> list[Thought]:
    store = context.store
    records = file.view(store) if len(store.read_bytes(file.name) or b"") > LARGE_FILE else []
    if not (old := list(filter(is_old, records))):
        return []
    file.archive(f"{context.now:%Y-%m}").append(store, *old)
    file.save(store, [record for record in records if not is_old(record)])
    return [Thought(f"Moved {count(len(old), 'old line')} of {file.name} to the archive")]


def _narrow_signals(context: Context) -> list[Thought]:
    store, log = context.store, context.world.log
    working = log.working_shards()
    store.prefetch(shard.name for shard in working)
    sizes = [(store.root / shard.name).stat().st_size for shard in working]
    if sum(sizes) <= _SLACK * WORKING_BYTES:
        return []
    youngest = context.now - max(_AT_LEAST, context.settings.senses.background)
    dealt_with = min(reader_position(store, "tick"), reader_position(store, "autoloop"))
    leaving: list[Signal] = []
    first = 0
    while first < len(working) - 1 and sum(sizes[first:]) > WORKING_BYTES:
        signals = log.read(working[first])
        if any(s.seq > dealt_with or (s.is_about_item and s.at > youngest) for s in signals):
            break
        leaving, first = leaving + signals, first + 1
    # After a flood the set stays large until the flood is old, and is not to be built anew every day meanwhile.
    if sum(sizes[:first]) < (_SLACK - 1) * WORKING_BYTES:
        return []
    cursors = CURSORS.load(store)
    said = [signal.at + timedelta(seconds=1) for signal in leaving if signal.is_about_item]
    cursors.working_from = working[first].name
    cursors.horizon = max(filter(None, [cursors.horizon, *said]), default=None)
    CARRIED.save(store, _still_needed(context, CARRIED.load(store) + leaving))
    CURSORS.save(store, cursors)
    store.commit()  # The log reads only what is committed.
    log.start_over()
    context.world.start_over()
    edge = cursors.horizon or youngest
    return [Thought(f"What was said before {day(edge)} {edge.year} is left to recall")]


def _still_needed(context: Context, signals: list[Signal]) -> list[Signal]:
    """The faults and dates that still stand, and the threads of open questions and living seeds."""
    store, ids = context.store, set()
    for kind in registry.KINDS.values():
        if kind.lasting_state is None:
            continue
        for history in context.world.histories(kind.name):
            lasting = list(
                takewhile(lambda signal: signal.state == registry.kind_of(signal).lasting_state, reversed(history))
            )
            ids |= {signal.id for signal in lasting[:_CARRIED_EACH] + lasting[-1:]}
    pending = [decision for decision in DECISIONS.view(store) if decision.pending]
    threads = {decision.subject for decision in pending}
    threads |= {item.subject for decision in pending for item in decision.finding.evidence}
    threads |= {subject for seed in SEEDS.view(store) if seed.status == "active" for subject in seed.threads or []}
    return [signal for signal in signals if signal.id in ids or (signal.is_about_item and signal.subject in threads)]
