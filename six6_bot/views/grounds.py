"""Completes a finding's evidence for "Why?" on the dashboard and for `six6 why`."""

from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.rules.quoting import LONGEST_QUOTE, with_present_words
from six6_bot.rules.rule_input import cited_threads
from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import POSTS, Event
from six6_bot.threads.requests import open_requests
from six6_bot.threads.world import World

_STEP_IN_WORDS = {
    "assigned": "assigned it to {}",
    "review_requested": "asked {} for a review",
    "ready": "marked it ready for review",
    "draft": "made it a draft",
    "labeled": "added the label {}",
}


def with_grounds(finding: Finding, world: World) -> Finding:
    """Returns the finding with words for all its evidence, and with the event by which it waits on each person."""
    evidence = {piece.id: piece for piece in with_present_words(finding, world).evidence}
    steps = [event for event in map(world.find, evidence) if isinstance(event, Event) and not event.has_text]
    requests = [event for event in _waits_rest_on(finding, world) if event.id not in evidence]
    evidence |= {event.id: in_words(event, world) for event in steps + requests}
    return finding.model_copy(update={"evidence": list(evidence.values())})


def in_words(event: Event, world: World) -> Evidence:
    """Cites an event, with a post's first words or with what a step did."""
    if event.has_text:
        return world.cite(event, shorten(event.excerpt, LONGEST_QUOTE))
    return world.cite(event, _STEP_IN_WORDS.get(event.kind, event.kind).format(event.state))


def _waits_rest_on(finding: Finding, world: World) -> list[Event]:
    """Returns the open requests, and the last post of each other person whom it waits on, since that has an answer.

    That post is from the first cited thread that has one, and not also from an issue that is only named.
    """
    events: list[Event] = []
    without_grounds = {login.lower() for login in finding.waits_on}
    for thread in cited_threads(finding, world):
        last_posts = {post.actor.lower(): post for post in thread.of_kind(*POSTS)}
        by_login = {login: post for login, post in last_posts.items() if login in without_grounds}
        by_login |= open_requests(thread)
        without_grounds.difference_update(by_login)
        events += by_login.values()
    return events
