"""The reasons for a turn that issues and pull requests share: a label, and a question to a maintainer by name."""

import re

from six6_bot.text import lazy_re
from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.turns.turn import Reason, Turn

# These are matched against a label's words, so "S-waiting-on-author" reads as "s waiting on author".
_WAITS_FOR_AUTHOR = lazy_re.compile(
    r"""\b(?: (?:a?wait(?:ing|s)?|needs?|pending|requires?) \ (?:(?:on|for|more|a)\ )?
            (?: author|reporter|op|user|contributor|submitter|customer|response|reply|info\w*|feedback|repro\w*|details
              | changes|work|rebase|revision|tests?|mcve|mre|mwe|cla )
        | more\ info\w* | (?:info\w*|feedback|changes|rebase|repro\w*|response)\ (?:needed|requested|required)
        | needinfo | (?:merge|has)\ conflicts? | ci\ failed | wip | work\ in\ progress )\b""",
    re.VERBOSE,
)
_NAMES_MAINTAINERS = lazy_re.compile(r"\b(?:maintainers?|team|review(?:ers?)?|triage)\b")
_BLOCKED = lazy_re.compile(r"\b(?:blocked|on hold|do not merge|dont merge|postponed|wontfix|up for grabs)\b|^hold$")


def by_label(exchange: Exchange, authors_moves: list[Event]) -> Turn | None:
    """Returns the turn that one of the thread's labels gives it.

    People forget to take a label off, so one that waits for the author ends when the author has moved since.
    """
    thread = exchange.thread
    for label in thread.labels:
        labelling = thread.last_change_of(label.lower())
        cause = labelling or thread.opened
        if _BLOCKED.search(_words_of(label)):
            return Turn(Reason.BLOCKED, cause)
        if waits_for_author(label) and not (labelling and after(authors_moves, labelling.at)):
            return Turn(Reason.LABEL_WAITS, cause)
    return None


def waits_for_author(label: str) -> bool:
    words = _words_of(label)
    return bool(_WAITS_FOR_AUTHOR.search(words)) and not _NAMES_MAINTAINERS.search(words)


def _words_of(label: str) -> str:
    return " ".join(re.findall(r"[a-z]+", label.lower().replace("'", "")))


def by_name(exchange: Exchange) -> Turn | None:
    """Returns the turn of the maintainers who were asked by name, unless a maintainer has written since."""
    turn = None
    for post in exchange.posts:
        if turn and _settles(exchange, post, turn.cause):
            turn = None
        asked = exchange.maintainers_asked_in(post)
        if exchange.thread.is_pull or exchange.is_by_maintainer(post):
            # To ask a maintainer about their own work or report makes it the author's turn.
            asked = [login for login in asked if login != exchange.thread.opened.actor.lower()]
        if asked and turn is None:
            turn = Turn(Reason.ASKED_BY_NAME, post, waits_on=tuple(asked))
    return turn


def _settles(exchange: Exchange, post: Event, question: Event) -> bool:
    if post.actor == question.actor:
        return post.does(Act.SOLVED, Act.THANKS)
    return exchange.is_by_maintainer(post)
