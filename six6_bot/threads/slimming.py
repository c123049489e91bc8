"""Cuts the threads that were closed long ago down to what search and learning need.

A pull request loses its pushes and line comments, and an old issue of a large tracker keeps only an outline. An open
thread is never cut, and one that changes is read whole again.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import Event
from six6_bot.threads.thread import ISSUES_KEPT_WHOLE, Thread
from six6_bot.threads.world import World

_SLIMMED_AFTER = timedelta(days=400)
"""This is longer than the twelve months that the dashboard measures."""
_ONLY_FOR_TURNS = ("pushed", "draft", "ready", "review_requested", "review_unrequested", "status", "review_comment")
_BEGINNING = 200


def slim(threads: Iterable[Thread], world: World, now: datetime) -> None:
    """Stages smaller records for those of the threads that have something to spare."""
    long_ago = now - _SLIMMED_AFTER
    ended = [each for each in threads if each.last_event_at < long_ago and each.closed and not each.is_own]
    newest = world.issues(newest=ISSUES_KEPT_WHOLE) if ended else []
    smaller = []
    for thread in ended:
        if thread.is_pull and thread.of_kind(*_ONLY_FOR_TURNS):
            events = [event for event in thread.events if event.kind not in _ONLY_FOR_TURNS]
            smaller.append(replace(thread, events=events, coverage="trimmed"))
        elif thread.opened.fingerprint and _needs_only_an_outline(thread, newest):
            smaller.append(replace(thread, events=_outline(thread), coverage="trimmed"))
    world.take(smaller)
    world.storage.save(smaller)


def _needs_only_an_outline(thread: Thread, newest: list[Thread]) -> bool:
    """Says whether it is an issue from before the `newest`, on which nothing has happened while the bot watched."""
    is_older = len(newest) == ISSUES_KEPT_WHOLE and thread.opened.at < newest[0].opened.at
    return thread.is_issue and is_older and not any(event.seq for event in thread.events)


def _outline(issue: Thread) -> list[Event]:
    """Returns how an issue begins, what it duplicates and how it ended.

    The opening loses its fingerprint, so that a later reading works its text out again.
    """
    opening = replace(issue.opened, excerpt=shorten(issue.opened.excerpt, _BEGINNING), fingerprint="")
    return [opening, *(event for event in issue.events[1:] if event.original or event is issue.last_state)]
