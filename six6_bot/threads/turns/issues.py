"""Whose turn it is on an issue, or on a question in Discussions."""

import re

from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.severity import severity_of
from six6_bot.threads.turns import common
from six6_bot.threads.turns.turn import Reason, Turn

_CONFIRMING_LABEL = re.compile(r"(?i)\b(?:confirmed|accepted|reproduc(?:ed|ible))\b")


def of_closed_issue(exchange: Exchange, closing: Event) -> Turn:
    """Returns the maintainers' turn if somebody says that it still happens, and no maintainer has reacted."""
    thread = exchange.item
    last_reaction = max((action.at for action in thread.maintainer_actions), default=closing.at)
    later = after(exchange.posts, max(closing.at, last_reaction))
    is_duplicate = bool(thread.original) or closing.state == "duplicate"
    # Once a talk has gone on to something else, nobody can tell that the claim stands.
    is_a_talk = len({post.actor for post in later}) > 1
    if is_a_talk and not later[-1].does(Act.PERSISTS, Act.CONFIRMS, Act.REMINDS):
        return Turn(Reason.CLOSED, closing)
    for post in later:
        is_solved = any(other.does(Act.SOLVED) for other in later if other.at >= post.at)
        if post.does(Act.PERSISTS) and not is_solved and not is_duplicate:
            return Turn(Reason.STILL_HAPPENS, post)
    return Turn(Reason.CLOSED, closing)


def of_open_issue(exchange: Exchange) -> Turn:
    """Returns the turn on an open issue or question."""
    thread = exchange.item
    if thread.original:
        return Turn(Reason.DUPLICATE, exchange.item.events[-1])
    if turn := common.by_label(exchange, exchange.authors_posts):
        return turn
    if not thread.maintainer_actions and thread.is_read:
        return _before_any_maintainer(exchange)
    turn = _after_a_maintainer(exchange)
    if turn.why is not Reason.AUTHOR_REPLIED:
        turn = common.by_name(exchange) or turn
    if turn.whose == "nobody" and not thread.maintainer_actions:
        return Turn(Reason.UNREAD, thread.opened)
    if turn.why in (Reason.ANSWERED, Reason.MAINTAINERS_OWN, Reason.ASKS_NOTHING) and _is_severe_in_hand(exchange):
        moves = [thread.opened, *exchange.posts, *thread.maintainer_actions]
        return Turn(Reason.SEVERE_IN_HAND, max(moves, key=lambda move: move.at), tuple(thread.assignees))
    return turn


def _before_any_maintainer(exchange: Exchange) -> Turn:
    """Other users can settle an ordinary report or a question among themselves, and not a severe report."""
    thread = exchange.item
    waiting = Turn(Reason.NO_RESPONSE, thread.opened)
    if severity_of(thread) and thread.is_issue:
        return waiting
    own = exchange.authors_posts
    if own and own[-1].does(Act.SOLVED) and not own[-1].does(Act.ASKS):
        return Turn(Reason.ASKS_NOTHING, own[-1])
    responses = [post for post in exchange.posts if not exchange.is_by_author(post) and _is_response(post)]
    if not responses:
        return waiting
    replies = after(own, responses[-1].at)
    if replies and _asks_nothing(replies[-1]):
        return Turn(Reason.ASKS_NOTHING, replies[-1])
    if not replies and exchange.asks_the_author(responses[-1]):
        return Turn(Reason.QUESTION_OPEN, responses[-1])
    if not replies and not thread.is_issue:
        return Turn(Reason.ANSWERED, responses[-1])
    return waiting


def _is_response(post: Event) -> bool:
    """Says whether another user tries to help, as opposed to saying "me too" or "any news?"."""
    return len(post.excerpt.split()) > 1 and not post.does(Act.CONFIRMS, Act.PERSISTS, Act.REMINDS, Act.THANKS)


def _after_a_maintainer(exchange: Exchange) -> Turn:
    """Goes by what has been written since a maintainer last wrote, or else since the triage."""
    thread = exchange.item
    written = [post for post in exchange.posts if exchange.is_by_maintainer(post)]
    last = (
        written[-1] if written else min(thread.maintainer_actions, key=lambda action: action.at, default=thread.opened)
    )
    later = after(exchange.posts, last.at)
    replies = [post for post in later if exchange.is_by_author(post)]
    question = _open_question(exchange, before=last)
    if replies and (replies[-1].does(Act.SOLVED) or _asks_nothing(replies[-1])):
        has_answered = question is not None and replies[-1].does(Act.THANKS) and not _asks_nothing(replies[0])
        if not has_answered:
            return Turn(Reason.PROMISED if replies[-1].does(Act.PROMISES) else Reason.ASKS_NOTHING, replies[-1])
    if question and replies:
        answer = next(reply for reply in replies if not _asks_nothing(reply))
        return Turn(Reason.AUTHOR_REPLIED, answer, waits_on=(question.actor,))
    if question:
        return Turn(Reason.QUESTION_OPEN, question)
    if later and _asks_the_project(later[-1]):
        return Turn(Reason.ASKED, later[-1])
    own_questions = [reply for reply in replies if _asks_the_project(reply)]
    if own_questions and all(map(exchange.is_by_author, after(later, own_questions[-1].at))):
        return Turn(Reason.ASKED, own_questions[-1])
    return Turn(Reason.MAINTAINERS_OWN if exchange.is_a_maintainers_own else Reason.ANSWERED, last)


def _open_question(exchange: Exchange, before: Event) -> Event | None:
    """Returns a maintainer's question to the author, among what maintainers last wrote without an interruption."""
    if exchange.is_a_maintainers_own:
        return None
    for post in reversed([post for post in exchange.posts if post.at <= before.at]):
        if not exchange.is_by_maintainer(post) or post.actor != before.actor:
            return None
        if exchange.asks_the_author(post):
            return post
    return None


def _asks_nothing(post: Event) -> bool:
    """Says whether it is no more than "thanks" or "I will try that"."""
    return post.does(Act.THANKS, Act.PROMISES) and not post.does(Act.ASKS, Act.REMINDS, Act.DELIVERS, Act.PERSISTS)


def _asks_the_project(post: Event) -> bool:
    """Says whether a user asks something, and not of another user."""
    return post.does(Act.ASKS) and not post.addresses and not post.does(Act.SOLVED)


def _is_severe_in_hand(exchange: Exchange) -> bool:
    thread = exchange.item
    if not thread.is_issue or not severity_of(thread) or any(post.does(Act.SOLVED) for post in exchange.posts[-1:]):
        return False
    is_confirmed = any(post.does(Act.CONFIRMS, Act.PROMISES) for post in exchange.maintainers_posts)
    return is_confirmed or bool(thread.assignees) or any(_CONFIRMING_LABEL.search(label) for label in thread.labels)
