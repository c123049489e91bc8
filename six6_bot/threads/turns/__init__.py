"""Works out whose turn it is on a thread, from what people did there. People forget labels, so those come second."""

from six6_bot.protocol.signals import thread_subject
from six6_bot.threads.chains import chain_from
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.severity import severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import issues, pulls
from six6_bot.threads.turns.habits import review_habits
from six6_bot.threads.turns.turn import Reason, Turn
from six6_bot.threads.world import World


def whose_turn(thread: Thread, world: World) -> Turn:
    """Returns the turn on a thread. It depends on the threads and the people alone, and not on the time."""
    turn = _turn_in_its_project(thread, world)
    if turn.whose == "maintainers" and thread.is_open_issue and (fix := fix_of(thread, world)):
        return Turn(Reason.HAS_FIX, fix.opened)
    return turn


def fix_of(issue: Thread, world: World) -> Thread | None:
    """Returns the open pull request that fixes an issue.

    Anyone can write "fixes #12", so for a severe report it must be one that maintainers have seen or will be shown.
    """
    for pull in world.pulls_that_fix(issue):
        if pull.is_handled or not severity_of(issue) or _turn_in_its_project(pull, world).whose == "maintainers":
            return pull
    return None


def fixed_by(pull: Thread, world: World) -> list[Thread]:
    """Returns the open issues that a pull request fixes, the severe ones first."""
    fixed = [issue for issue in issues_named_by(pull, world) if issue.is_open]
    return sorted(fixed, key=lambda thread: severity_of(thread) is None)


def issues_named_by(pull: Thread, world: World) -> list[Thread]:
    """Returns the issues that a pull request says it closes, whatever has become of them."""
    named = [world.thread(thread_subject(pull.repo, number)) for number in pull.fixes]
    return [thread for thread in named if thread is not None and thread.is_issue]


def rivals_of(pull: Thread, world: World) -> list[Thread]:
    """Returns other people's open pull requests for one of the same issues."""
    others = {other for issue in fixed_by(pull, world) for other in world.pulls_that_fix(issue)}
    return sorted((other for other in others if _is_anothers(other, pull)), key=lambda other: other.number)


def _is_anothers(other: Thread, pull: Thread) -> bool:
    """One person's pull requests for an issue are parts of one fix. A coding agent works for many people."""
    return other is not pull and (other.opened.actor != pull.opened.actor or pull.people.is_by_bot(pull.opened))


def _turn_in_its_project(thread: Thread, world: World) -> Turn:
    """Returns the turn that the thread's own events give, unless other threads overrule it."""
    turn = thread.remembered("turn", lambda: _work_out(thread))
    if thread.fixes and turn.why not in (Reason.CLOSED, Reason.BY_A_BOT, Reason.UNREAD):
        turn = _superseded(thread, world) or turn
    if turn.why is Reason.MAINTAINERS_OWN and thread.is_pull:
        if review_habits(world, thread.repo).reviews_work_of(thread.opened.actor):
            return thread.remembered("turn in the queue", lambda: pulls.awaiting_review(Exchange(thread)))
    elif turn.why is Reason.DUPLICATE and _is_left_of_a_circle(thread):
        return thread.remembered("turn as the original", lambda: issues.of_open_issue(Exchange(thread)))
    return turn


def _superseded(pull: Thread, world: World) -> Turn | None:
    """Returns the turn if another's merge has closed all that this fixes, and no maintainer has written here since."""
    named = issues_named_by(pull, world)
    if not named or any(issue.is_open for issue in named):
        return None
    others = [other for issue in named for other in world.pulls_naming_as_fixed(issue) if other.is_merged]
    merges = [other.last_state for other in others if other.last_state and _is_anothers(other, pull)]
    for merge in after(merges, pull.opened.at):
        if not any(pull.people.is_by_maintainer(post) for post in after(Exchange(pull).posts, merge.at)):
            return Turn(Reason.SUPERSEDED, merge)
    return None


def _is_left_of_a_circle(issue: Thread) -> bool:
    """Says whether issues were called duplicates of each other, and this is the oldest of them that is open."""
    chain = list(chain_from(issue).values())
    return chain[-1].original == issue.number == min(other.number for other in chain if other.is_open)


def _work_out(thread: Thread) -> Turn:
    exchange = Exchange(thread)
    if thread.closed and thread.last_state:
        if thread.is_issue and not thread.is_gone:
            return issues.of_closed_issue(exchange, thread.last_state)
        return Turn(Reason.CLOSED, thread.last_state)
    if thread.people.is_by_bot(thread.opened) and not pulls.has_asked_for_review(exchange):
        return Turn(Reason.BY_A_BOT, thread.opened)
    if thread.is_pull and not thread.is_read:  # Its last word may be in a review.
        return Turn(Reason.UNREAD, thread.opened)
    if thread.is_pull:
        return pulls.of_open_pull(exchange)
    return Turn(Reason.DUPLICATE, thread.events[-1]) if thread.original else issues.of_open_issue(exchange)
