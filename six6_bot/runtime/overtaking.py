"""Checks, just before it is carried out, that what a maintainer chose has not been overtaken.

Every option and every line of a list passes through here. Each verb says which changes to a thread overtake it.
"""

from dataclasses import replace
from typing import cast

from six6_bot.actions import verb_named
from six6_bot.actions.close import Close
from six6_bot.github.forge import Forge
from six6_bot.modules import Context
from six6_bot.protocol.errors import Gone, RateLimited
from six6_bot.protocol.forge import BEFORE_GITHUB
from six6_bot.protocol.outbox import Action, Choice, Skip, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import LOCAL
from six6_bot.sources.local_tracker import local_thread
from six6_bot.store.files import FINDINGS
from six6_bot.threads.batches import OutOfPoints
from six6_bot.threads.changes import Change, changes_on
from six6_bot.threads.duplicates import why_dead
from six6_bot.threads.live import read_now
from six6_bot.threads.merging import merge
from six6_bot.threads.thread import Thread

_MOST_REASONS = 5


def why_skipped(context: Context, tracker: Tracker, choice: Choice, writes: list[Write]) -> Skip | None:
    """Returns why the unsent ones of a choice's writes must not be made. Raises `ForgeError` if it cannot tell."""
    unsent = [write.action for write in writes if not write.settled]
    done = [write.action for write in writes if write.receipt]
    # What the bot has done may itself have ended the finding.
    if choice.finding and not done and FINDINGS.view(context.store).get(choice.finding) is None:
        return Skip(reason="I no longer see what I asked about", remedy="none")
    repo = unsent[0].repo
    if not choice.thread or not tracker.can_reach(repo):
        return None
    thread = _as_it_is_now(context, tracker, repo, choice.thread)
    if thread is None:
        return Skip(reason="it was moved or deleted", remedy="none")
    changes = changes_on(thread, choice.since, choice.seen_until)
    changes = [change for change in changes if not any(verb_named(own.verb).causes(own, change) for own in done)]
    fatal = [change for change in changes if any(verb_named(each.verb).is_overtaken(each, change) for each in unsent)]
    is_closed_already = thread.closed and any(action.verb == Close.name for action in unsent)
    if is_closed_already or any(change.kind is Change.CLOSED for change in fatal):
        return Skip(reason=Change.CLOSED.value, remedy="none")
    if number := _original_in(unsent):
        original = _as_it_is_now(context, tracker, repo, number)
        if reason := why_dead(context.world, original, thread) if original else "the original was moved or deleted":
            return Skip(reason=reason, remedy="choose")
    reasons = list(dict.fromkeys(map(str, fatal)))
    if reasons[_MOST_REASONS:]:
        reasons[_MOST_REASONS - 1 :] = ["more has happened there"]
    return Skip(reason=", and ".join(reasons), remedy="insist") if reasons else None


def _original_in(actions: list[Action]) -> int:
    return next((action.original for action in actions if action.original), 0)


def _as_it_is_now(context: Context, tracker: Tracker, repo: str, number: int) -> Thread | None:
    """Reads a thread, since the state is always a little behind. Returns None if it was moved or deleted.

    It is not stored. The next run reads it again, and takes in what is new there.
    """
    world = context.world
    stored = world.storage.get(repo, number)
    try:
        if repo == LOCAL:
            comments = [comment for comment in tracker.comments(repo, BEFORE_GITHUB).items if comment.number == number]
            fresh = local_thread(tracker, tracker.issue(repo, number), comments)
        else:
            fresh = read_now(cast(Forge, tracker), repo, number, stored)
    except Gone:
        return None
    except OutOfPoints as error:
        raise RateLimited(error.message, error.remedy) from None
    thread, _ = merge(stored, fresh, context.now)
    thread.place_in(replace(world.project_of(repo), people=world.people))
    return thread
