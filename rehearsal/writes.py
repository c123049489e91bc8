"""Makes and finds a write through its verb, as delivery does."""

from datetime import UTC, datetime

from six6_bot.actions import verb_named
from six6_bot.protocol.outbox import Write


def perform(forge, action):
    """Makes the write, and returns its receipt."""
    return verb_named(action.verb).perform(forge, action, datetime.now(UTC))


def find(forge, action, write_id, since):
    """Returns the receipt of a write that has taken effect, or None."""
    write = Write(id=write_id, action=action, queued_at=since, cause_at=since)
    return verb_named(action.verb).find_done(forge, write, since, since)
