"""Moves what is long settled out of the way, so that a run costs no more in the tenth year than in the second."""

from datetime import datetime, timedelta

from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import archive_decisions
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.seeds import Seed
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, SEEDS
from six6_bot.text.phrases import count
from six6_bot.threads.slimming import slim

LARGE_FILE = 400_000
"""The size in bytes from which the decisions and the seeds are archived."""
_SHORTEST_STAY = timedelta(days=90)


def archive_old(context: Context) -> list[Thought]:
    """Archives old decisions and seeds, and slims the threads that were closed long ago.

    It works only in the run that has the month's first news.
    """
    if not context.world.journal.began_a_month or context.partly_read_repos():
        return []
    context.world.journal.began_a_month = False  # A replay keeps one log for all its runs, so the flag is cleared.
    long_ago = context.now - _SHORTEST_STAY
    thoughts = []
    if _is_large(context.store, DECISIONS.name):
        thoughts += _describe_move(DECISIONS.name, archive_decisions(context, long_ago))
    if _is_large(context.store, SEEDS.name):
        thoughts += _describe_move(SEEDS.name, _archive_seeds(context, long_ago))
    slim(context.world.threads(), context.world, context.now)
    return thoughts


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
