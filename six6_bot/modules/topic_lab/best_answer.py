"""Picks, among the comments on a seed's reports, the one that most likely holds the remedy."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.protocol.findings import Evidence
from six6_bot.text.excerpt import shorten
from six6_bot.text.wording import key_terms
from six6_bot.threads.event import Event
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import most_central
from six6_bot.threads.world import World

_LONGEST_QUOTE = 300
_NEAR_CLOSING = timedelta(hours=1)
_COURTESIES = "duplicate search closed closing thanks sorry fixed"
_FEWEST_TERMS_IN_ANSWER = 2

# What makes a comment a good answer to quote, in points.
_MOST_POINTS_FOR_TOPIC = 3
_POINTS_FOR_CENTRAL_REPORT = 2
_POINTS_FOR_CLOSING_COMMENT = 2
_POINTS_FOR_MAINTAINER = 1
_PENALTY_FOR_INCOMPLETE = 3


@dataclass(frozen=True)
class QuotedAnswer:
    """The comment that the Issue quotes as the likely remedy."""

    evidence: Evidence
    by_maintainer: bool
    text: str


def best_answer(world: World, reports: list[Thread]) -> QuotedAnswer | None:
    """Returns the comment that most likely holds the remedy. Of two with the same score, the later one wins."""
    title_terms = key_terms(" ".join(report.title for report in reports))
    central_report = most_central(world, reports)
    best = None
    best_rank: tuple[int, datetime] | None = None
    for report in reports:
        for comment in _possible_answers(report):
            score = _score(comment, report, title_terms, is_central=report is central_report)
            rank = (score, comment.at)
            if best_rank is None or rank > best_rank:
                best = comment
                best_rank = rank
    if best is None:
        return None
    text = shorten(best.excerpt, _LONGEST_QUOTE)
    return QuotedAnswer(evidence=world.cite(best), by_maintainer=best.by_maintainer, text=text)


def _score(comment: Event, report: Thread, title_terms: frozenset[str], *, is_central: bool) -> int:
    """Scores a comment. The remedy is mostly among the last words on the report that the others are like."""
    score = min(_MOST_POINTS_FOR_TOPIC, len(key_terms(comment.excerpt) & title_terms))
    if is_central:
        score += _POINTS_FOR_CENTRAL_REPORT
    if report.last_state is not None and abs(report.last_state.at - comment.at) <= _NEAR_CLOSING:
        score += _POINTS_FOR_CLOSING_COMMENT
    if comment.by_maintainer:
        score += _POINTS_FOR_MAINTAINER
    points_elsewhere = bool(comment.refs) or "://" in comment.excerpt
    if points_elsewhere or len(comment.excerpt) > _LONGEST_QUOTE:
        score -= _PENALTY_FOR_INCOMPLETE
    return score


def _possible_answers(report: Thread) -> list[Event]:
    """Returns the maintainers' comments, or else the reporter's, without questions and mere courtesies."""
    comments = [comment for comment in report.comments if comment.by_maintainer]
    if not comments:
        comments = [comment for comment in report.comments if comment.actor == report.opened.actor]
    return [comment for comment in comments if _says_something(comment)]


def _says_something(comment: Event) -> bool:
    if "?" in comment.excerpt:
        return False
    return len(key_terms(comment.excerpt) - key_terms(_COURTESIES)) >= _FEWEST_TERMS_IN_ANSWER
