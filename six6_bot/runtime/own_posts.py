"""Gathers what the state knows of the bot's own posts, so that the tracker can tell them from forgeries."""

from six6_bot.actions import verb_named
from six6_bot.modules import Context
from six6_bot.protocol.own_posts import OwnPosts
from six6_bot.runtime.final_form import final_form
from six6_bot.store.files import DECISIONS, SEEDS, STATUS_ISSUE


def own_posts(context: Context) -> OwnPosts:
    """Returns the record for the home repository."""
    home = context.access.home
    at_home = [write for write in context.outbox.writes() if write.action.repo == home]
    posts = [write for write in at_home if verb_named(write.action.verb).carries_marker]
    receipts = {write.id: write.receipt for write in posts if write.receipt}
    unconfirmed = [write for write in posts if write.status == "claimed"]
    return OwnPosts(
        repo=home,
        logins=frozenset(receipt.by for receipt in receipts.values() if receipt.by),
        issue_numbers=_issue_numbers(context),
        urls={write_id: receipt.url for write_id, receipt in receipts.items()},
        unconfirmed_texts={write.id: final_form(context, write, []).body.strip() for write in unconfirmed},
    )


def _issue_numbers(context: Context) -> tuple[int, ...]:
    """Returns the status Issue, which is the oldest, and then the questions and the ideas, newest first."""
    home = context.access.home
    store = context.store
    status = STATUS_ISSUE.view(store)
    questions = [decision for decision in DECISIONS.view(store) if decision.repo == home and decision.on_own_issue]
    plantings = [seed.planting for seed in SEEDS.view(store) if seed.planting and seed.planting.repo == home]
    others = {decision.issue_number for decision in questions} | {planting.number for planting in plantings}
    numbers = [status.number if status.repo == home else 0, *sorted(others, reverse=True)]
    return tuple(number for number in numbers if number)
