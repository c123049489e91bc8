"""Finds the draft pull requests that the bot has opened after a yes.

It looks in the outbox, since a new pull request is not among the threads until the next run has read it.
"""

from six6_bot.protocol.decisions import Option
from six6_bot.protocol.outbox import Receipt
from six6_bot.store.disk import Store
from six6_bot.store.files import OUTBOX


def pulls_opened(store: Store, options_by_id: dict[str, list[Option]]) -> dict[str, Receipt]:
    """Returns the pull requests by the id of their question or seed. No two of those name the same branch."""
    id_by_branch = {
        action.branch: its_id
        for its_id, options in options_by_id.items()
        for option in options
        for action in option.actions
        if action.branch
    }
    if not id_by_branch:
        return {}
    return {
        id_by_branch[write.action.branch]: write.receipt
        for write in OUTBOX.with_archived(store)
        if write.action.branch in id_by_branch and write.receipt and write.receipt.sent
    }
