"""Bounds what a run reads, so that it costs no more in the tenth year than in the second.

Signals are stored in files called shards, and the shards that a run reads are its working set. Nothing is deleted.
Runs stop reading the oldest signals, decisions and seeds, and `recall` and `why` still do.
"""

from datetime import datetime, timedelta
from itertools import takewhile

from six6_bot.modules import Context
from six6_bot.modules.autoloop.archiving import archive_decisions
from six6_bot.project.turns import whose_turn
from six6_bot.project.turns.turn import Reason
from six6_bot.project.world import World
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Signal
from six6_bot.senses import registry
from six6_bot.store.disk import Store
from six6_bot.store.files import CARRIED, CURSORS, DECISIONS, FINDINGS, SEEDS, reader_position
from six6_bot.store.records import Lines
from six6_bot.text.phrases import count, day

LARGE_FILE = 400_000
"""The size in bytes from which the decisions and the seeds are archived."""
WORKING_BYTES = 7_000_000
"""The size to which the working set of signals is cut back."""
_SLACK = 0.25
"""The working set may outgrow its size by this share, so that it is cut now and then, and not with every shard."""
_SHORTEST_STAY = timedelta(days=90)
_MOST_CARRIED_PER_SUBJECT = 20


def archive_old(context: Context) -> list[Thought]:
    """Archives old decisions and seeds, and drops old signals from the working set.

    It works only in a run that began a shard of signals, which is about once a day.
    """
    if not context.world.log.began_a_shard or context.repos_with_backlog():
        return []
    context.world.log.began_a_shard = False  # A replay keeps one log for all its runs, so the flag is cleared.
    long_ago = context.now - _SHORTEST_STAY
    thoughts = []
    if _is_large(context.store, DECISIONS.name):
        thoughts += _describe_move(DECISIONS.name, archive_decisions(context, long_ago))
    if _is_large(context.store, SEEDS.name):
        thoughts += _describe_move(SEEDS.name, _archive_seeds(context, long_ago))
    return thoughts + _shrink_working_set(context)


def _is_large(store: Store, name: str) -> bool:
    return len(store.read_bytes(name) or b"") > LARGE_FILE


def _describe_move(name: str, lines: int) -> list[Thought]:
    return [Thought(f"Moved {count(lines, 'old line')} of {name} to the archive")] if lines else []


def _was_composted(seed: Seed, before: datetime) -> bool:
    """Says whether the seed was composted before a time. `decays_at` stops moving then, so it gives the date."""
    return seed.status == "composted" and seed.growth is not None and seed.growth.decays_at < before


def _archive_seeds(context: Context, composted_before: datetime) -> int:
    """Moves the seeds that were composted long ago to this month's archive, and returns how many that was."""
    seeds = SEEDS.view(context.store)
    old = [seed for seed in seeds if _was_composted(seed, composted_before)]
    SEEDS.archive(f"{context.now:%Y-%m}").append(context.store, *old)
    SEEDS.save(context.store, [seed for seed in seeds if not _was_composted(seed, composted_before)])
    return len(old)


def _shrink_working_set(context: Context) -> list[Thought]:
    """Makes runs stop reading the oldest shards of signals, once the working set has grown too large."""
    store = context.store
    shards = context.world.log.working_shards()
    store.prefetch(shard.name for shard in shards)
    sizes = [(store.root / shard.name).stat().st_size for shard in shards]
    if sum(sizes) <= (1 + _SLACK) * WORKING_BYTES:
        return []
    recent_from = context.now - max(_SHORTEST_STAY, context.settings.senses.background)
    shards_leaving, signals_leaving = _choose_leaving(context, shards, sizes, recent_from)
    # A cut that frees little is skipped, or a burst of recent signals would cause a rebuild every day.
    if sum(sizes[:shards_leaving]) < _SLACK * WORKING_BYTES:
        return []
    horizon = _start_working_set_at(context, shards[shards_leaving], signals_leaving)
    boundary = horizon or recent_from
    return [Thought(f"What was said before {day(boundary)} {boundary.year} is left to recall")]


def _choose_leaving(
    context: Context, shards: list[Lines[Signal]], sizes: list[int], recent_from: datetime
) -> tuple[int, list[Signal]]:
    """Returns how many of the oldest shards can leave, and their signals. The newest shard always stays."""
    handled_up_to = min(reader_position(context.store, "tick"), reader_position(context.store, "autoloop"))
    shards_leaving = 0
    signals_leaving: list[Signal] = []
    for shard in shards[:-1]:
        if sum(sizes[shards_leaving:]) <= WORKING_BYTES:
            break
        signals = context.world.log.read(shard)
        has_unhandled = any(signal.seq > handled_up_to for signal in signals)
        has_recent_item_signal = any(signal.is_about_item and signal.at > recent_from for signal in signals)
        if has_unhandled or has_recent_item_signal:
            break
        shards_leaving += 1
        signals_leaving += signals
    return shards_leaving, signals_leaving


def _start_working_set_at(context: Context, first_shard: Lines[Signal], leaving: list[Signal]) -> datetime | None:
    """Drops the earlier shards, carrying over what is still needed. Returns since when no comment is missing."""
    store = context.store
    cursors = CURSORS.load(store)
    cursors.working_from = first_shard.name
    horizons = [signal.at + timedelta(seconds=1) for signal in leaving if signal.is_about_item]
    if cursors.horizon:
        horizons.append(cursors.horizon)
    cursors.horizon = max(horizons, default=None)
    candidates = CARRIED.load(store) + leaving
    CARRIED.save(store, _still_needed(context, candidates))
    CURSORS.save(store, cursors)
    store.commit()  # The log reads only what is committed.
    context.world.log.start_over()
    context.world.start_over()
    return cursors.horizon


def _still_needed(context: Context, signals: list[Signal]) -> list[Signal]:
    """Returns the signals of the faults and dates that still stand, and of the issues that are still in use."""
    lasting_ids = _lasting_signal_ids(context)
    leaving_ids = {signal.id for signal in signals}
    # An old thread's opening can be stored after its comments. While it stays and is open, so must they.
    staying = {item.subject for item in context.world.open_items() if item.opened.id not in leaving_ids}
    subjects = _subjects_in_use(context.store) | _unfinished_threads(context.world) | staying
    return [
        signal
        for signal in signals
        if signal.id in lasting_ids or (signal.is_about_item and signal.subject in subjects)
    ]


def _lasting_signal_ids(context: Context) -> set[str]:
    """Returns the ids of the signals whose subjects are still in their kind's lasting state, such as red CI."""
    ids: set[str] = set()
    for kind in registry.KINDS.values():
        if kind.lasting_state is None:
            continue
        for history in context.world.histories(kind.name):
            ids.update(signal.id for signal in _current_streak(history, kind.lasting_state))
    return ids


def _current_streak(history: list[Signal], state: str) -> list[Signal]:
    """Of the last unbroken run of signals in this state, returns the newest 20, and the oldest, which dates it."""
    newest_first = list(takewhile(lambda signal: signal.state == state, reversed(history)))
    return newest_first[:_MOST_CARRIED_PER_SUBJECT] + newest_first[-1:]


def _unfinished_threads(world: World) -> set[str]:
    """Returns the open pull requests, and the other open threads on which somebody waits for somebody else."""
    subjects = set()
    for item in world.open_items():
        turn = whose_turn(item, world)
        if item.is_pull or (turn.whose != "nobody" and turn.why is not Reason.MAINTAINERS_OWN):
            subjects.add(item.subject)
    return subjects


def _subjects_in_use(store: Store) -> set[str]:
    """Returns the subjects that open findings, pending questions and active seeds refer to."""
    subjects = {evidence.subject for finding in FINDINGS.view(store).open for evidence in finding.evidence}
    for decision in DECISIONS.view(store):
        if decision.pending:
            subjects.add(decision.subject)
            subjects.update(evidence.subject for evidence in decision.finding.evidence)
    for seed in SEEDS.view(store):
        if seed.status == "active":
            subjects.update(seed.threads or [])
    return subjects
