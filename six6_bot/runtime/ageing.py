"""Keeps the working set of signals bounded, so that a run costs no more in the tenth year than in the second.

Nothing is moved or deleted. Runs stop reading the oldest shards, and `recall` and `why` still do.
"""

from datetime import timedelta
from itertools import takewhile

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import THREAD_KINDS, Signal
from six6_bot.store.files import CARRIED, CURSORS, DECISIONS, SEEDS, position
from six6_bot.text.phrases import day

WORKING_BYTES = 7_000_000
_SLACK = 1.25
"""So that it happens now and then, and not with every shard."""
_AT_LEAST = timedelta(days=90)
_LASTING = {"run": "failure", "alert": "open", "milestone": "open", "todo": "open", "output": "over"}
_CARRIED_EACH = 20


def let_go(context: Context) -> list[Thought]:
    store, log = context.store, context.world.log
    if not log.began_a_shard or context.behind():
        return []
    log.began_a_shard = False
    working = log.working_shards()
    store.bring(shard.name for shard in working)
    sizes = [(store.root / shard.name).stat().st_size for shard in working]
    if sum(sizes) <= _SLACK * WORKING_BYTES:
        return []
    youngest = context.now - max(_AT_LEAST, context.settings.senses.background)
    dealt_with = min(position(store, "tick"), position(store, "autoloop"))
    leaving: list[Signal] = []
    first = 0
    while first < len(working) - 1 and sum(sizes[first:]) > WORKING_BYTES:
        signals = log.read(working[first])
        if any(s.seq > dealt_with or (s.kind in THREAD_KINDS and s.at > youngest) for s in signals):
            break
        leaving, first = leaving + signals, first + 1
    # After a flood the set stays large until the flood is old, and is not to be built anew every day meanwhile.
    if sum(sizes[:first]) < (_SLACK - 1) * WORKING_BYTES:
        return []
    cursors = CURSORS.load(store)
    said = [signal.at + timedelta(seconds=1) for signal in leaving if signal.kind in THREAD_KINDS]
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
    for kind in _LASTING:
        for history in context.world.histories(kind):
            lasting = list(takewhile(lambda signal: signal.state == _LASTING[signal.kind], reversed(history)))
            ids |= {signal.id for signal in lasting[:_CARRIED_EACH] + lasting[-1:]}
    pending = [decision for decision in DECISIONS.view(store) if decision.pending]
    threads = {decision.subject for decision in pending}
    threads |= {item.subject for decision in pending for item in decision.finding.evidence}
    threads |= {subject for seed in SEEDS.view(store) if seed.status == "active" for subject in seed.threads or []}
    return [
        signal for signal in signals if signal.id in ids or (signal.kind in THREAD_KINDS and signal.subject in threads)
    ]
