"""Works out whose turn it is on a thread, from what people did there. People forget labels, so those come second."""

from six6_bot.project.exchange import Exchange
from six6_bot.project.item import TrackerItem
from six6_bot.project.severity import severity_of
from six6_bot.project.turns import issues, pulls
from six6_bot.project.turns.turn import Reason, Turn
from six6_bot.project.world import World
from six6_bot.protocol.signals import UNREAD, item_subject


def whose_turn(item: TrackerItem, world: World) -> Turn:
    """Returns the turn on a thread whose opening has been read. It depends on the signals alone, not on the time."""
    turn = _turn_on_its_own(item, world)
    if turn.whose == "maintainers" and item.is_open_issue and (fix := fix_of(item, world)):
        return Turn(Reason.HAS_FIX, fix.opened)
    return turn


def fix_of(issue: TrackerItem, world: World) -> TrackerItem | None:
    """Returns the open pull request that fixes an issue.

    Anyone can write "fixes #12", so for a severe report it must be one that maintainers have seen or will be shown.
    """
    for pull in world.pulls_that_fix(issue):
        if pull.is_handled or not severity_of(issue) or _turn_on_its_own(pull, world).whose == "maintainers":
            return pull
    return None


def fixed_by(pull: TrackerItem, world: World) -> list[TrackerItem]:
    """Returns the open issues that a pull request fixes, the severe ones first."""
    named = [world.item(item_subject(pull.opened.repo, number)) for number in pull.fixes]
    fixed = [item for item in named if item is not None and item.is_open_issue]
    return sorted(fixed, key=lambda item: severity_of(item) is None)


def _turn_on_its_own(item: TrackerItem, world: World) -> Turn:
    """Returns the turn that the thread's own signals give."""
    return item.remembered("turn", lambda: _work_out(item, is_whole=world.has_whole_history(item)))


def _work_out(item: TrackerItem, *, is_whole: bool) -> Turn:
    exchange = Exchange(item)
    if item.closed and item.last_state:
        if item.is_issue and not item.is_gone:
            return issues.of_closed_issue(exchange, item.last_state)
        return Turn(Reason.CLOSED, item.last_state)
    if item.people.is_by_bot(item.opened):
        return Turn(Reason.BY_A_BOT, item.opened)
    if item.is_pull and item.fact(UNREAD):  # Its last word may be in a review.
        return Turn(Reason.UNREAD, item.opened)
    if item.is_pull:
        return pulls.of_open_pull(exchange, is_whole=is_whole)
    return issues.of_open_issue(exchange, is_whole=is_whole)
