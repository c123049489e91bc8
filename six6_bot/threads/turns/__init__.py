"""Works out whose turn it is on a thread, from what people did there. People forget labels, so those come second."""

from six6_bot.protocol.signals import thread_subject
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.severity import severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import issues, pulls
from six6_bot.threads.turns.turn import Reason, Turn
from six6_bot.threads.world import World


def whose_turn(thread: Thread, world: World) -> Turn:
    """Returns the turn on a thread. It depends on the threads and the people alone, and not on the time."""
    turn = _turn_on_its_own(thread)
    if turn.whose == "maintainers" and thread.is_open_issue and (fix := fix_of(thread, world)):
        return Turn(Reason.HAS_FIX, fix.opened)
    return turn


def fix_of(issue: Thread, world: World) -> Thread | None:
    """Returns the open pull request that fixes an issue.

    Anyone can write "fixes #12", so for a severe report it must be one that maintainers have seen or will be shown.
    """
    for pull in world.pulls_that_fix(issue):
        if pull.is_handled or not severity_of(issue) or _turn_on_its_own(pull).whose == "maintainers":
            return pull
    return None


def fixed_by(pull: Thread, world: World) -> list[Thread]:
    """Returns the open issues that a pull request fixes, the severe ones first."""
    named = [world.thread(thread_subject(pull.repo, number)) for number in pull.fixes]
    fixed = [thread for thread in named if thread is not None and thread.is_open_issue]
    return sorted(fixed, key=lambda thread: severity_of(thread) is None)


def _turn_on_its_own(thread: Thread) -> Turn:
    """Returns the turn that the thread's own events give."""
    return thread.remembered("turn", lambda: _work_out(thread))


def _work_out(thread: Thread) -> Turn:
    exchange = Exchange(thread)
    if thread.closed and thread.last_state:
        if thread.is_issue and not thread.is_gone:
            return issues.of_closed_issue(exchange, thread.last_state)
        return Turn(Reason.CLOSED, thread.last_state)
    if thread.people.is_by_bot(thread.opened):
        return Turn(Reason.BY_A_BOT, thread.opened)
    if thread.is_pull and not thread.is_read:  # Its last word may be in a review.
        return Turn(Reason.UNREAD, thread.opened)
    if thread.is_pull:
        return pulls.of_open_pull(exchange)
    return issues.of_open_issue(exchange)
