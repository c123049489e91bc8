"""Finds the threads that meet a rule's `when`."""

import re
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cache
from glob import escape

from six6_bot.protocol.own_rules import KINDS, STILL_HAPPENS, ThreadFilter, Wait
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.turns.turn import Reason
from six6_bot.threads.world import World


def matching_threads(when: ThreadFilter, given: RuleInput) -> list[Thread]:
    """Returns the threads that match now, the longest wait first."""
    world = given.world
    threads = world.open_threads()
    if STILL_HAPPENS in when.reason:
        threads += world.closed_issues_written_on()
    # Time comes last, so that only a thread which lacks nothing else makes the rules run again.
    matching = [
        thread
        for thread in threads
        if _has_fields(when, thread)
        and _has_labels(when, thread)
        and _has_turn(when, thread, world)
        and _has_author(when, thread, world)
        and _has_last_word(when, thread)
        and _has_waited(when, thread, given)
    ]
    return sorted(matching, key=lambda thread: waiting_since(when, thread, world))


def waiting_since(when: ThreadFilter, thread: Thread, world: World) -> datetime:
    """Returns the start of the wait that the rule cares about: that of the turn, the silence, or the thread."""
    if when.turn_for:
        return whose_turn(thread, world).since
    if when.quiet_for:
        return _last_activity(thread)
    if (when.turn or when.reason) and not when.open_for:
        return whose_turn(thread, world).since
    return thread.opened.at


def _has_fields(when: ThreadFilter, thread: Thread) -> bool:
    if when.kind and thread.opened.kind not in [KINDS[kind] for kind in when.kind]:
        return False
    if when.title and not _has_phrase(thread.title, when.title):
        return False
    if when.without_title and _has_phrase(thread.title, when.without_title):
        return False
    if when.draft is not None and when.draft != thread.is_draft:
        return False
    return when.assigned is None or when.assigned == bool(thread.assignees)


def _has_phrase(title: str, phrases: list[str]) -> bool:
    return any(_as_whole_words(phrase).search(title) for phrase in phrases)


@cache
def _as_whole_words(phrase: str) -> re.Pattern[str]:
    """Returns the pattern for a phrase. It repeats nothing, so no title can make it slow.

    Only a Latin letter or a digit needs a boundary, since some scripts put no spaces between words.
    """
    start = r"(?<![a-z0-9])" if re.match(r"[A-Za-z0-9]", phrase[0]) else ""
    end = r"(?![a-z0-9])" if re.match(r"[A-Za-z0-9]", phrase[-1]) else ""
    return re.compile(start + re.escape(phrase.strip("*")) + end, re.IGNORECASE)


def _has_labels(when: ThreadFilter, thread: Thread) -> bool:
    if not when.tests_labels:
        return True
    labels = thread.labels

    def has(pattern: str) -> bool:
        return any(fnmatchcase(label.lower(), _with_only_stars(pattern)) for label in labels)

    has_one_needed = not when.any_label or any(map(has, when.any_label))
    return has_one_needed and all(map(has, when.labels)) and not any(map(has, when.without_labels))


@cache
def _with_only_stars(pattern: str) -> str:
    """Returns a pattern for fnmatch in which `?` and `[` are themselves, as they are in labels."""
    return "*".join(map(escape, pattern.lower().split("*")))


def _has_turn(when: ThreadFilter, thread: Thread, world: World) -> bool:
    if not (when.turn or when.reason or when.turn_for):
        return True
    turn = whose_turn(thread, world)
    if turn.why is Reason.UNREAD:
        return False
    return (not when.turn or turn.whose in when.turn) and (not when.reason or turn.reason in when.reason)


def _has_author(when: ThreadFilter, thread: Thread, world: World) -> bool:
    if not when.author:
        return True
    if thread.people.is_by_bot(thread.opened):
        return "bot" in when.author
    if thread.people.is_by_maintainer(thread.opened):
        return "maintainer" in when.author
    if "outsider" in when.author:
        return True
    return "first-time" in when.author and _is_authors_first(thread, world)


def _is_authors_first(thread: Thread, world: World) -> bool:
    """Says whether it is its author's first of its kind: by GitHub's word, or else by the threads that were read.

    GitHub speaks only of pull requests, and does not mark every first one.
    """
    opening = thread.opened
    if thread.is_first_contribution:
        return True
    if thread.is_pull and opening.association == "CONTRIBUTOR":
        return False
    return not any(
        other.kind == opening.kind and other.repo == opening.repo and other.number < opening.number
        for other in world.threads_by(opening.actor)
    )


def _has_last_word(when: ThreadFilter, thread: Thread) -> bool:
    if not when.last_word:
        return True
    return thread.is_read and thread.remembered("last_word", lambda: _last_writer(thread)) in when.last_word


def _last_writer(thread: Thread) -> str:
    exchange = Exchange(thread)
    if not exchange.posts:
        return "nobody"
    if exchange.is_by_author(exchange.posts[-1]):
        return "author"
    return "maintainer" if exchange.is_by_maintainer(exchange.posts[-1]) else "other"


def _has_waited(when: ThreadFilter, thread: Thread, given: RuleInput) -> bool:
    if when.open_for and not _has_passed(when.open_for, thread.opened.at, given):
        return False
    if when.turn_for and not _has_passed(when.turn_for, whose_turn(thread, given.world).since, given):
        return False
    if when.quiet_for:
        return thread.is_read and _has_passed(when.quiet_for, _last_activity(thread), given)
    return True


def _has_passed(wait: Wait, since: datetime, given: RuleInput) -> bool:
    if wait.working_days:
        return given.has_waited(since, wait.working_days)
    return given.has_reached(since + wait.length)


def _last_activity(thread: Thread) -> datetime:
    """Returns when a person last did anything on the thread, or else when it was opened."""

    def work_out() -> datetime:
        times = [each.at for each in thread.events if each.kind != "status" and not thread.people.is_by_bot(each)]
        return max([thread.rewritten_at or thread.opened.at, *times])

    return thread.remembered("last_activity", work_out)
