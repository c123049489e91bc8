"""Picks, among the comments on a seed's reports, the one that most likely holds the remedy."""

from datetime import timedelta

from six6_bot.text.wording import key_terms
from six6_bot.threads.event import Event
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import most_central
from six6_bot.threads.world import World

LONGEST_QUOTE = 300
_NEAR_CLOSING = timedelta(hours=1)
_COURTESIES = "duplicate search closed closing thanks sorry fixed"
_FEWEST_TERMS_IN_ANSWER = 2

# What makes a comment a good answer to quote, in points.
_MOST_POINTS_FOR_TOPIC = 3
_POINTS_FOR_CENTRAL_REPORT = 2
_POINTS_FOR_CLOSING_COMMENT = 2
_POINTS_FOR_MAINTAINER = 1
_PENALTY_FOR_INCOMPLETE = 3


def best_answer(world: World, reports: list[Thread]) -> Event | None:
    """Returns the comment that most likely holds the remedy. Of two with the same score, the later one wins."""
    answers = [comment for report in reports for comment in _possible_answers(report)]
    if not answers:
        return None
    title_terms = key_terms(" ".join(report.title for report in reports))
    central_report = most_central(world, reports)
    return max(answers, key=lambda comment: (_score(comment, title_terms, central_report), comment.at))


def _score(comment: Event, title_terms: frozenset[str], central_report: Thread) -> int:
    """Scores a comment. The remedy is mostly among the last words on the report that the others are like."""
    score = min(_MOST_POINTS_FOR_TOPIC, len(key_terms(comment.excerpt) & title_terms))
    if comment.thread is central_report:
        score += _POINTS_FOR_CENTRAL_REPORT
    closing = comment.thread.last_state
    if closing and abs(closing.at - comment.at) <= _NEAR_CLOSING:
        score += _POINTS_FOR_CLOSING_COMMENT
    if comment.by_maintainer:
        score += _POINTS_FOR_MAINTAINER
    points_elsewhere = bool(comment.refs) or "://" in comment.excerpt
    if points_elsewhere or len(comment.excerpt) > LONGEST_QUOTE:
        score -= _PENALTY_FOR_INCOMPLETE
    return score


def _possible_answers(report: Thread) -> list[Event]:
    """Returns the maintainers' comments, or else the reporter's, without questions and mere courtesies."""
    comments = [comment for comment in report.comments if comment.by_maintainer]
    if not comments:
        comments = [comment for comment in report.comments if comment.actor == report.opened.actor]
    statements = [comment for comment in comments if "?" not in comment.excerpt]
    courtesies = key_terms(_COURTESIES)
    return [each for each in statements if len(key_terms(each.excerpt) - courtesies) >= _FEWEST_TERMS_IN_ANSWER]
