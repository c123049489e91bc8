"""Meditation: takes each finished day once, and keeps what will still matter in `MEMORY.md`."""

from six6_bot.modules import Context
from six6_bot.store.files import MEDITATION


def is_due(context: Context) -> bool:
    """Says whether to look for finished days: once a day, and when it is asked for."""
    return context.is_requested or (context.is_first_pass and MEDITATION.view(context.store).checked != context.today)
