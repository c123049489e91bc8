"""Finds, with no model, what maintainers have decided in a thread, and the answers that they keep giving."""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from six6_bot.modules import Context
from six6_bot.modules.meditation.statements import gives_reason, policy_in, stated_decision
from six6_bot.protocol.memory import AFTER_TITLE, Fact, fact_id
from six6_bot.protocol.signals import LOCAL
from six6_bot.rules.policy.ripeness import people_behind_an_idea
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import plain
from six6_bot.text.wording import key_terms, same_words
from six6_bot.threads.event import Event, News
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_NEAR_CLOSING = timedelta(days=1)
_ONE_DISCUSSION = timedelta(days=7)
_LONGEST_TITLE = 80
_LONGEST_ANSWER = 300
_MOST_DECISIONS_A_DAY = 20
_FEWEST_ASKERS = 2
_FEWEST_TERMS = 4
_FEWEST_TERMS_OF_A_POLICY = 2
_FEWEST_WORDS = 6
_LEAST_OVERLAP = 0.5
_NAME_OR_ADDRESS = re.compile(r"@[\w/-]+|(?<!\S)\S+?://\S+")
_STOCK_WORDS = """thanks thank closing close closed duplicate fixed report reporting issue template steps reproduce
reproduction minimal information stale reopen free feel"""
"""The words of replies that are about the report, and answer nothing."""


class _Answer(NamedTuple):
    post: Event
    terms: frozenset[str]


def decisions(context: Context, signals: list[News]) -> list[Fact]:
    """Returns a fact for each comment in which a maintainer states a decision. It quotes them, under the title."""
    facts = []
    for item, comment in _maintainers_comments(context.world, signals):
        words = stated_decision(plain(comment.excerpt))
        if words and _is_more_than_talk(item, comment, words):
            fact = Fact(
                id=fact_id(comment.id, "stated"),
                kind="stated",
                text=f'On "{shorten(item.title, _LONGEST_TITLE)}{AFTER_TITLE}{words}',
                by=comment.actor,
                at=comment.at,
                evidence=[context.world.cite(comment, item.title)],
            )
            facts.append(fact)
    return facts[-_MOST_DECISIONS_A_DAY:]


def _is_more_than_talk(item: Thread, comment: Event, words: str) -> bool:
    """Says whether the words give a reason, open with a policy under an outsider's issue, or turned a thread down.

    The same phrases turn up in reviews and in the middle of a discussion, where they settle only the matter at hand.
    """
    if gives_reason(words):
        return True
    if Exchange(item).is_a_maintainers_own:
        return False
    policy = policy_in(words)
    names_its_object = len(_telling_terms(policy)) >= _FEWEST_TERMS_OF_A_POLICY
    if names_its_object and item.is_issue and words.lower().startswith(policy):
        return True
    return (names_its_object or len(_telling_terms(words)) >= _FEWEST_TERMS) and _turned_down(item, comment)


def _turned_down(item: Thread, post: Event) -> bool:
    """Says whether the thread was closed around the time of this post, and not by a merge."""
    closing = item.last_state
    return closing is not None and item.closed and not item.is_merged and abs(closing.at - post.at) <= _NEAR_CLOSING


def standing_answers(context: Context, signals: list[News]) -> Iterator[Fact]:
    """Yields a fact for each new answer that maintainers have now given to several people, in much the same words."""
    world = context.world
    posts = _maintainers_comments(world, signals)
    new_answers = [last for item, post in posts if (last := _answer_to(item)) and last.post.id == post.id]
    if not new_answers:
        return
    askers_needed = max(_FEWEST_ASKERS, people_behind_an_idea(context.store, context.settings))
    given = list(filter(None, map(_answer_to, world.recent_issues())))
    for answer, terms in new_answers:
        alike = [other.post for other in given if other.post.at <= answer.at and _overlap(terms, other.terms)]
        if len({post.thread.opened.actor for post in alike}) < askers_needed:
            continue
        question = shorten(alike[0].thread.title, _LONGEST_TITLE)
        yield Fact(
            id=fact_id(answer.id, "answer"),
            kind="answer",
            text=f'To reports such as "{question}{AFTER_TITLE}{shorten(plain(answer.excerpt), _LONGEST_ANSWER)}',
            by=answer.actor,
            at=answer.at,
            evidence=[world.cite(post, post.thread.title) for post in alike],
            reason=f"Maintainers gave much the same answer to {len(alike)} reports.",
        )


def is_same_statement(one: Fact, other: Fact) -> bool:
    """Says whether two quoted facts share a comment, come from one discussion, or say much the same."""
    if not {evidence.id for evidence in one.evidence}.isdisjoint(evidence.id for evidence in other.evidence):
        return True
    if one.evidence and other.evidence and one.evidence[-1].subject == other.evidence[-1].subject:
        return abs(one.at - other.at) <= _ONE_DISCUSSION
    words, other_words = (fact.text.partition(AFTER_TITLE)[2] for fact in (one, other))
    return same_words(words, other_words) or same_words(policy_in(words), policy_in(other_words))


def _maintainers_comments(world: World, signals: list[News]) -> Iterator[tuple[Thread, Event]]:
    for comment in signals:
        if isinstance(comment, Event) and comment.kind == "comment" and not comment.thread.is_own:
            is_to_people = comment.repo != LOCAL and not comment.is_addressed_to_bot
            if is_to_people and world.people.is_by_maintainer(comment):
                yield comment.thread, comment


def _telling_terms(text: str) -> frozenset[str]:
    return key_terms(_NAME_OR_ADDRESS.sub("", text))


def _overlap(one: frozenset[str], other: frozenset[str]) -> bool:
    return not one.isdisjoint(other) and len(one & other) >= _LEAST_OVERLAP * len(one | other)


def _answer_to(item: Thread) -> _Answer | None:
    return item.remembered("answer", partial(_find_answer, item))


def _find_answer(item: Thread) -> _Answer | None:
    """Returns the maintainers' last word on an outsider's issue, if it asks nothing and left the reporter content."""
    exchange = Exchange(item)
    if not item.is_issue or exchange.is_a_maintainers_own or not exchange.maintainers_posts:
        return None
    post = exchange.maintainers_posts[-1]
    if post.does(Act.ASKS, Act.PROMISES) or "?" in post.excerpt:
        return None
    if not all(reply.does(Act.THANKS, Act.SOLVED) for reply in after(exchange.authors_posts, post.at)):
        return None
    if post.excerpt.isascii() and len(post.excerpt.split()) < _FEWEST_WORDS:
        return None  # So short a line sorts the report, and does not answer it.
    terms = _telling_terms(post.excerpt)
    stock_terms = terms & key_terms(_STOCK_WORDS)
    says_enough = len(terms) >= _FEWEST_TERMS and 4 * len(stock_terms) < len(terms)
    return _Answer(post, terms) if says_enough else None
