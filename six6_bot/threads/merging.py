"""Puts a thread that was just read together with what only the stored one knows."""

from dataclasses import replace
from datetime import datetime, timedelta

from six6_bot.text.spelling import is_respelling
from six6_bot.threads.event import Event
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import SAME_CLOSE, step

_FIRST_KEPT = 40
_LAST_KEPT = 160
_SECOND = timedelta(seconds=1)
_RERUNS_END_AFTER = timedelta(days=30)


def merge(stored: Thread | None, fresh: Thread, now: datetime) -> tuple[Thread, list[Event]]:
    """Returns the thread to store, and those of its events that are new.

    A post is what GitHub shows now, so an edit or a deletion takes its words away. A step stays once it is known,
    since GitHub forgets a commit that was pushed over, and lists only the latest steps of a long thread.
    """
    if stored is None or stored.is_gone or fresh.is_gone:
        thread = _trimmed(fresh)
        return thread, thread.events[1:] if fresh.is_gone else list(thread.events)
    new = _take_over(stored, fresh)
    inferred = _inferred_steps(stored, fresh, new, now)
    events = [*_absent_but_kept(stored, fresh), *fresh.events[1:], *inferred]
    events.sort(key=lambda event: event.at)
    thread = replace(fresh, events=[fresh.opened, *events], cue=stored.cue, assessment=stored.assessment)
    thread.rewritten_at = _time_of_rewriting(stored, fresh, now) or stored.rewritten_at
    if not fresh.is_read:
        thread.coverage = stored.coverage
    if fresh.head == stored.head:
        # GitHub deletes checks after 90 days, and works conflicts out anew after each push to the base branch.
        thread.checks = fresh.checks or stored.checks
        if _may_have_lost_its_failure(stored, fresh, now):
            thread.checks, thread.check_count = stored.checks, stored.check_count
        thread.has_conflicts = stored.has_conflicts if fresh.has_conflicts is None else fresh.has_conflicts
    if (thread.checks, thread.has_conflicts) != (stored.checks, stored.has_conflicts):
        inferred.append(step("status", now))
        others = [event for event in thread.events if event.kind != "status"]
        thread = replace(thread, events=[*others, inferred[-1]])
    thread = _trimmed(thread)
    added = {id(event) for event in new + inferred}
    return thread, [event for event in thread.events if id(event) in added]


def _may_have_lost_its_failure(stored: Thread, fresh: Thread, now: datetime) -> bool:
    """Says whether a failing commit, too old to be run again, has fewer checks. The later ones outlast the others."""
    pushed_at = [stored.opened, *stored.of_kind("pushed")][-1].at
    return stored.checks == "failing" and fresh.check_count < stored.check_count and now - pushed_at > _RERUNS_END_AFTER


def _time_of_rewriting(earlier: Thread, later: Thread, now: datetime) -> datetime | None:
    """Returns when the title or the text changed by more than its spelling, if one has."""
    before = earlier.opened
    after = later.opened
    if not is_respelling(earlier.title, later.title):
        return later.updated_at or now
    if before.fingerprint == after.fingerprint:
        return None
    if not before.fingerprint:  # An earlier format kept too little of the text to compare.
        return after.edited_at
    is_cut = "…" in after.excerpt  # The change may then be in what was cut off.
    if is_cut or not is_respelling(before.excerpt, after.excerpt):
        return after.edited_at or later.updated_at or now
    return None


def _take_over(stored: Thread, fresh: Thread) -> list[Event]:
    """Gives each known event of `fresh` what was noted when it was first read, and returns the others."""
    by_key = {event.key: event for event in stored.events}
    read = {event.key for event in fresh.events}
    absent_steps = [event for event in stored.events if not event.has_text and event.key not in read]
    new = []
    for event in fresh.events:
        known = by_key.get(event.key) or next((known for known in absent_steps if _is_same_step(known, event)), None)
        if known is None:
            new.append(event)
            continue
        event.key = known.key
        event.seq = known.seq
        event.background = known.background
        if known.actor and not event.has_text:
            event.trust = known.trust
    return new


def _is_same_step(known: Event, event: Event) -> bool:
    """Says whether a step is stored under another key: REST's number for it, or a close's other account."""
    if known.kind == event.kind == "closed":
        return abs(known.at - event.at) <= SAME_CLOSE
    return (known.kind, known.at, known.state) == (event.kind, event.at, event.state)


def _absent_but_kept(stored: Thread, fresh: Thread) -> list[Event]:
    """Returns the stored events that this reading lacks, and whose absence does not say that they were deleted."""
    read = {event.key for event in fresh.events}
    kept = []
    for event in (event for event in stored.events if event.key not in read):
        if not event.has_text or not fresh.is_read:
            kept.append(replace(event))
        elif event.by_maintainer and not fresh.would_show(event):
            kept.append(_without_words(event))
    return kept


def _inferred_steps(stored: Thread, fresh: Thread, new: list[Event], now: datetime) -> list[Event]:
    """Returns the steps of which GitHub shows only the result."""
    steps = []
    if stored.closed and fresh.last_state is None:  # A question's answer was unmarked.
        steps.append(step("reopened", max(now, stored.last_event_at)))
    last_read = stored.updated_at or stored.last_event_at
    has_dated_push = any(event.kind == "pushed" and event.at > last_read for event in new)
    if stored.head and fresh.head != stored.head and not has_dated_push:
        # A commit has only the time at which it was made. Its push must not pass for the answer to a new review.
        has_review = any(event.kind in ("review", "review_comment") for event in new)
        steps.append(step("pushed", last_read + _SECOND if has_review else fresh.updated_at or now))
    known_keys = {event.key for event in [*stored.events, *fresh.events]}
    return [event for event in steps if event.key not in known_keys]


def _trimmed(thread: Thread) -> Thread:
    """Keeps the beginning and the end of a very long thread, and each maintainer's last deed in between."""
    middle = thread.events[_FIRST_KEPT:-_LAST_KEPT]
    if not middle:
        return thread
    last_deeds = {(event.actor, event.kind): event for event in middle if event.by_maintainer}
    kept = [
        event for event in middle if event is thread.last_state or last_deeds.get((event.actor, event.kind)) is event
    ]
    events = [*thread.events[:_FIRST_KEPT], *kept, *thread.events[-_LAST_KEPT:]]
    return replace(thread, events=events, coverage="trimmed" if thread.is_read else "partial")


def _without_words(post: Event) -> Event:
    """Returns a post that can no longer be checked, with what it did and without what it said."""
    return replace(post, excerpt="", fatal="", trace="", blame="", fingerprint="")
