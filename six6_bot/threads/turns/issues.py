"""Whose turn it is on an issue, or on a question in Discussions."""

import re

from six6_bot.threads.event import Event, in_order_of_time
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.severity import severity_of
from six6_bot.threads.turns import common
from six6_bot.threads.turns.turn import Reason, Turn

_CONFIRMING_LABEL = re.compile(r"(?i)\b(?:confirmed|accepted|reproduc(?:ed|ible))\b")


def of_closed_issue(exchange: Exchange, closing: Event) -> Turn:
    """Returns the maintainers' turn if what it was closed for want of has come, or somebody may have it still."""
    thread = exchange.thread
    closed = Turn(Reason.CLOSED, closing)
    last_reaction = max([closing.at, *(action.at for action in thread.maintainer_actions)])
    later = after(exchange.posts, last_reaction)
    if not later or thread.original or closing.state == "duplicate" or later[-1].does(Act.SOLVED):
        return closed
    if not exchange.is_by_author(closing) and (supplied := _supplied_late(exchange, closing, later)):
        return Turn(Reason.STILL_HAPPENS, supplied)
    # Once a talk has gone on to something else, nobody can tell that the claim stands.
    is_a_talk = len({post.actor for post in later}) > 1
    if is_a_talk and not later[-1].does(Act.PERSISTS, Act.CONFIRMS, Act.REMINDS):
        return closed
    for post in later:
        is_solved = any(other.does(Act.SOLVED) for other in later if other.at >= post.at)
        if post.does(Act.PERSISTS) and not is_solved:
            return Turn(Reason.STILL_HAPPENS, post)
    return closed


def _supplied_late(exchange: Exchange, closing: Event, later: list[Event]) -> Event | None:
    """Returns the author's post after the close that brings a file, or answers a question which was left open.

    Under an issue that was closed as done, it must plainly be that. Most words there are thanks or a workaround.
    """
    question = _open_question(exchange)
    was_left_open = question is not None and all(
        post.at > closing.at for post in after(_answers(exchange), question.at)
    )
    was_given_up = closing.state == "not_planned" or exchange.thread.people.is_by_bot(closing)
    for post in filter(exchange.is_by_author, later):
        has_file = "/files/" in post.excerpt or (was_given_up and post.does(Act.SHOWS) and "://" in post.excerpt)
        is_answer = post.does(Act.SHOWS, Act.DELIVERS) or (was_given_up and not _asks_nothing(post))
        if (has_file or (was_left_open and is_answer)) and not post.does(Act.SOLVED):
            return post
    return None


def of_open_issue(exchange: Exchange) -> Turn:
    """Returns the turn on an open issue or question."""
    thread = exchange.thread
    if turn := common.by_label(exchange, _answers(exchange)):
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
    thread = exchange.thread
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
    thread = exchange.thread
    written = [post for post in exchange.posts if exchange.is_by_maintainer(post)]
    last = (
        written[-1] if written else min(thread.maintainer_actions, key=lambda action: action.at, default=thread.opened)
    )
    later = after(exchange.posts, last.at)
    replies = [post for post in later if exchange.is_by_author(post)]
    question = _open_question(exchange)
    answers = after(_answers(exchange), max(last.at, question.at)) if question else []
    if replies and (replies[-1].does(Act.SOLVED) or _asks_nothing(replies[-1])):
        has_answered = bool(answers) and replies[-1].does(Act.THANKS)
        if not has_answered:
            return Turn(Reason.PROMISED if replies[-1].does(Act.PROMISES) else Reason.ASKS_NOTHING, replies[-1])
    if question and answers:
        asker = (question.actor,) if exchange.is_by_maintainer(question) else ()
        return Turn(Reason.AUTHOR_REPLIED, answers[0], waits_on=asker)
    if question and question.has_text:
        return Turn(Reason.QUESTION_OPEN, question)
    if later and _asks_the_project(later[-1]):
        return Turn(Reason.ASKED, later[-1])
    own_questions = [reply for reply in replies if _asks_the_project(reply)]
    if own_questions and all(map(exchange.is_by_author, after(later, own_questions[-1].at))):
        return Turn(Reason.ASKED, own_questions[-1])
    return Turn(Reason.MAINTAINERS_OWN if exchange.is_a_maintainers_own else Reason.ANSWERED, last)


def _open_question(exchange: Exchange) -> Event | None:
    """Returns what the project asks of the author, if anything.

    That is a question among what one maintainer last wrote without an interruption, or a label that waits for the
    author, whoever has set it.
    """
    if exchange.is_a_maintainers_own:
        return None
    thread = exchange.thread
    last = exchange.maintainers_posts[-1] if exchange.maintainers_posts else thread.opened
    for post in reversed([post for post in exchange.posts if post.at <= last.at]):
        if post.actor != last.actor:
            break
        if exchange.asks_the_author(post):
            return post
    labellings = [thread.last_change_of(label.lower()) for label in thread.labels if common.waits_for_author(label)]
    return max(filter(None, labellings), key=in_order_of_time, default=None)


def _answers(exchange: Exchange) -> list[Event]:
    """Returns the posts that could answer a question to the author: their own, and others' that bring something."""
    answers = []
    for post in exchange.posts:
        if exchange.is_by_author(post):
            is_answer = not _asks_nothing(post)
        else:
            hands_over = post.does(Act.DELIVERS) and not post.does(Act.CONFIRMS, Act.ASKS)
            is_answer = not exchange.is_by_maintainer(post) and (post.does(Act.SHOWS) or bool(post.fatal) or hands_over)
        if is_answer:
            answers.append(post)
    return answers


def _asks_nothing(post: Event) -> bool:
    """Says whether it is no more than "thanks" or "I will try that"."""
    wants_more = post.does(Act.ASKS, Act.REMINDS, Act.DELIVERS, Act.PERSISTS, Act.SHOWS)
    return post.does(Act.THANKS, Act.PROMISES) and not wants_more


def _asks_the_project(post: Event) -> bool:
    """Says whether a user asks something, and not of another user."""
    return post.does(Act.ASKS) and not post.addresses and not post.does(Act.SOLVED)


def _is_severe_in_hand(exchange: Exchange) -> bool:
    thread = exchange.thread
    if not thread.is_issue or not severity_of(thread) or any(post.does(Act.SOLVED) for post in exchange.posts[-1:]):
        return False
    is_confirmed = any(post.does(Act.CONFIRMS, Act.PROMISES) for post in exchange.maintainers_posts)
    return is_confirmed or bool(thread.assignees) or any(_CONFIRMING_LABEL.search(label) for label in thread.labels)
