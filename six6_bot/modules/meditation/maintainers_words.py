"""Finds, with no model, what maintainers have decided in a thread, and the answers that they keep giving."""

from collections.abc import Iterator
from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.meditation.statements import stated_decision
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.protocol.signals import LOCAL
from six6_bot.rules.policy.ripeness import people_behind_an_idea
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import plain
from six6_bot.text.wording import key_terms, same_words
from six6_bot.threads.event import Event, News
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_LONGEST_TITLE = 80
_LONGEST_ANSWER = 300
_MOST_DECISIONS_A_DAY = 20
_FEWEST_ASKERS = 2
_FEWEST_TERMS_IN_ANSWER = 4
_LEAST_OVERLAP = 0.5
_STOCK_WORDS = """thanks thank closing close closed duplicate fixed report reporting issue template steps reproduce
reproduction minimal information stale reopen free feel"""
"""The words of replies that are about the report, and answer nothing."""

_Answer = tuple[Thread, Event, frozenset[str]]
"""An issue, a maintainer's answer to it, and that answer's terms."""


def decisions(context: Context, signals: list[News]) -> list[Fact]:
    """Returns a fact for each comment in which a maintainer states a decision. It quotes them, under the title."""
    facts = []
    for item, comment in _maintainers_comments(context.world, signals):
        if words := stated_decision(plain(comment.excerpt)):
            fact = Fact(
                id=fact_id(comment.id, "stated"),
                kind="stated",
                text=f'On "{shorten(item.title, _LONGEST_TITLE)}": {words}',
                by=comment.actor,
                at=comment.at,
                evidence=[context.world.cite(comment, item.title)],
            )
            facts.append(fact)
    return facts[-_MOST_DECISIONS_A_DAY:]


def standing_answers(context: Context, signals: list[News]) -> Iterator[Fact]:
    """Yields a fact for each new answer that maintainers have now given to several people, in much the same words."""
    world = context.world
    new_answers = [(item, post) for item, post in _maintainers_comments(world, signals) if post.id in _answers_in(item)]
    if not new_answers:
        return
    askers_needed = max(_FEWEST_ASKERS, people_behind_an_idea(context.store, context.settings))
    given = [(issue, post, terms) for issue in world.recent_issues() for post, terms in _answers_in(issue).values()]
    for item, answer in new_answers:
        alike = _same_answers(given, _answers_in(item)[answer.id][1], until=answer)
        if len({issue.opened.actor for issue in alike}) < askers_needed:
            continue
        question = shorten(next(iter(alike)).title, _LONGEST_TITLE)
        yield Fact(
            id=fact_id(answer.id, "answer"),
            kind="answer",
            text=f'To reports such as "{question}": {shorten(plain(answer.excerpt), _LONGEST_ANSWER)}',
            by=answer.actor,
            at=answer.at,
            evidence=[world.cite(post, issue.title) for issue, post in alike.items()],
            reason=f"Maintainers gave much the same answer to {len(alike)} reports.",
        )


def is_same_statement(one: Fact, other: Fact) -> bool:
    """Says whether two quoted facts share a comment, or say much the same under different titles."""
    if not {evidence.id for evidence in one.evidence}.isdisjoint(evidence.id for evidence in other.evidence):
        return True
    return same_words(one.text.partition('": ')[2], other.text.partition('": ')[2])


def _maintainers_comments(world: World, signals: list[News]) -> Iterator[tuple[Thread, Event]]:
    for comment in signals:
        if isinstance(comment, Event) and comment.kind == "comment" and not comment.thread.is_own:
            is_to_people = comment.repo != LOCAL and not comment.is_addressed_to_bot
            if is_to_people and world.people.is_by_maintainer(comment):
                yield comment.thread, comment


def _same_answers(given: list[_Answer], terms: frozenset[str], until: Event) -> dict[Thread, Event]:
    """Returns each issue in which a maintainer has answered with most of these terms, oldest first, and that answer."""
    alike = {}
    for issue, post, its_terms in given:
        if terms.isdisjoint(its_terms) or post.at > until.at:
            continue
        shared = len(terms & its_terms)
        if shared >= _LEAST_OVERLAP * (len(terms) + len(its_terms) - shared):
            alike[issue] = post
    return alike


def _answers_in(item: Thread) -> dict[str, tuple[Event, frozenset[str]]]:
    """Returns the maintainers' answers to an outsider's issue, each with its terms, by their ids."""
    return item.remembered("answers", partial(_find_answers, item))


def _find_answers(item: Thread) -> dict[str, tuple[Event, frozenset[str]]]:
    exchange = Exchange(item)
    if not item.is_issue or exchange.is_a_maintainers_own:
        return {}
    answers = {}
    for post in exchange.maintainers_posts:
        terms = key_terms(post.excerpt)
        stock_terms = terms & key_terms(_STOCK_WORDS)
        says_enough = len(terms) >= _FEWEST_TERMS_IN_ANSWER and 4 * len(stock_terms) < len(terms)
        if says_enough and "?" not in post.excerpt and not post.does(Act.PROMISES):
            answers[post.id] = (post, terms)
    return answers
