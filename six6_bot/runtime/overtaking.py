"""Checks, just before it is carried out, that what a maintainer chose has not been overtaken.

Every option and every line of a list passes through here. Each verb says which changes to a thread overtake it.
"""

from six6_bot.actions import verb_named
from six6_bot.actions.close import Close
from six6_bot.modules import Context
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.outbox import Action, Choice, Skip, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.thread_changes import Change
from six6_bot.sources.github.thread_changes import ThreadReader
from six6_bot.store.files import FINDINGS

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
    try:
        issue = tracker.issue(repo, choice.thread)
    except Gone:
        return Skip(reason="it was moved or deleted", remedy="none")
    reader = ThreadReader(tracker, context.world, repo)
    changes = reader.changes(issue, choice.since, choice.seen_until)
    changes = [change for change in changes if not any(verb_named(own.verb).causes(own, change) for own in done)]
    fatal = [change for change in changes if any(verb_named(each.verb).is_overtaken(each, change) for each in unsent)]
    is_closed_already = issue.state == "closed" and any(action.verb == Close.name for action in unsent)
    if is_closed_already or any(change.kind is Change.CLOSED for change in fatal):
        return Skip(reason=Change.CLOSED.value, remedy="none")
    if (original := _original_in(unsent)) and (reason := reader.why_no_original(original, issue)):
        return Skip(reason=reason, remedy="choose")
    reasons = list(dict.fromkeys(map(str, fatal)))
    if reasons[_MOST_REASONS:]:
        reasons[_MOST_REASONS - 1 :] = ["more has happened there"]
    return Skip(reason=", and ".join(reasons), remedy="insist") if reasons else None


def _original_in(actions: list[Action]) -> int:
    return next((action.original for action in actions if action.original), 0)
