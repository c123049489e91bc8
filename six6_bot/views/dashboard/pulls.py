"""Finds the draft pull requests that answers have opened. Only the outbox knows of each from the moment it is made."""

from six6_bot.protocol.decisions import Option
from six6_bot.protocol.outbox import Receipt
from six6_bot.store.disk import Store
from six6_bot.store.files import OUTBOX


def pulls_opened(store: Store, options_by_id: dict[str, list[Option]]) -> dict[str, Receipt]:
    """Returns the pull request of each question or seed that has one. It goes by the branch, which only one offers."""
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
