"""Finds the issues that are about a seed. A seed keeps their subjects in its field `threads`."""

import re
from collections import Counter
from datetime import datetime

from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import thread_subject
from six6_bot.text.wording import key_terms, rewords
from six6_bot.threads.event import News
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import TROUBLE_SPAN, alike, troubles
from six6_bot.threads.world import World

_ACTIVITY = ("issue", "comment", "edited", "closed")
_NUMBER = re.compile(r"(?<![\w/])#(\d{1,9})\b")
_OPENING_CHARACTERS = 400
_FEWEST_REPORTERS = 2
_FEWEST_ISSUES_IN_COMMON = 2
_FEWEST_POINTERS = 2
_FEWEST_SHARED_TERMS = 3
_TOPIC_SHARE_WITH_SAME_TITLE = 0.5
_TOPIC_SHARE_WITH_OTHER_TITLE = 0.75


def linked_to(world: World, seed: Seed) -> list[Thread]:
    """Returns the issues that are known to be about the seed, oldest first."""
    threads = map(world.thread, seed.threads or [])
    issues = [thread for thread in threads if thread and thread.is_issue and not thread.is_gone]
    return sorted(issues, key=lambda issue: issue.opened.at)


def link_and_collect_signals(world: World, seed: Seed, new_signals: list[News]) -> list[News]:
    """Links the issues that turn out to be about the seed, and returns the signals that may water it."""
    activity = [signal for signal in new_signals if not signal.background and signal.kind in _ACTIVITY]
    active_subjects = list(dict.fromkeys(signal.subject for signal in activity))
    collected: list[News] = []
    for subject in active_subjects[:REPORTS_WEIGHED]:
        item = world.thread(subject)
        if item is None or not item.is_issue:
            continue
        if subject in (seed.threads or []):
            collected += [signal for signal in activity if signal.subject == subject]
            continue
        for issue in _issues_to_link(world, seed, item):
            seed.threads = [*(seed.threads or []), issue.subject]
            if seed.origin == "rules":
                collected += issue.events
            else:
                # A model's or a person's seed has yet to show that anyone wants it, so the past does not count.
                collected += [signal for signal in activity if signal.subject == issue.subject]
    return collected


def _issues_to_link(world: World, seed: Seed, issue: Thread) -> list[Thread]:
    """Returns the issue if it is about the seed. A new report of a trouble can bring earlier reports with it."""
    linked = linked_to(world, seed)
    if seed.origin == "rules":
        for reports in troubles(world, [issue], TROUBLE_SPAN, _FEWEST_REPORTERS):
            in_common = [report for report in reports if report in linked]
            if len(in_common) >= _FEWEST_ISSUES_IN_COMMON:
                return [report for report in reports if report not in linked]
    is_about_it = world.original_of(issue) in linked or (seed.origin != "rules" and _asks_for(seed, issue))
    return [issue] if is_about_it else []


def _asks_for(seed: Seed, issue: Thread) -> bool:
    """Says whether an issue's title and opening hold enough of the seed's topic to be a request for it."""
    topic_terms = key_terms(seed.topic)
    title_terms = key_terms(issue.title)
    opening_terms = key_terms(issue.opened.excerpt[:_OPENING_CHARACTERS])
    shared = len(topic_terms & (title_terms | opening_terms))
    if rewords(seed.topic, issue.title) and shared >= _TOPIC_SHARE_WITH_SAME_TITLE * len(topic_terms):
        return True
    if topic_terms.isdisjoint(title_terms):
        return False
    return shared >= max(_FEWEST_SHARED_TERMS, _TOPIC_SHARE_WITH_OTHER_TITLE * len(topic_terms))


def open_issue_covering(world: World, seed: Seed) -> Thread | None:
    """Returns an open issue that would make the seed's own Issue a repetition, if there is one."""
    linked = linked_to(world, seed)
    originals = [world.original_of(issue) for issue in linked]
    for candidate in [*linked, *originals, *_often_pointed_to(world, linked)]:
        if candidate and not candidate.closed:
            return candidate
    if seed.origin == "rules":
        return None
    return next((issue for issue in world.open_issues() if rewords(seed.topic, issue.title)), None)


def fix_of_reports(world: World, seed: Seed, since: datetime) -> News | None:
    """Returns a merge or a commit that has fixed one of the seed's reports, if most of them are closed.

    It must be later than `since` and than every report: an idea may well be drawn from faults that were fixed before.
    """
    threads = [world.thread(evidence.subject) for evidence in seed.evidence]
    reports = [thread for thread in threads if thread and thread.is_issue]
    closed = [report for report in reports if report.closed]
    if 2 * len(closed) <= len(reports):
        return None
    pulls = [pull for report in closed for pull in world.pulls_naming_as_fixed(report) if pull.is_merged]
    fixes: list[News] = [pull.last_state for pull in pulls if pull.last_state]
    subjects = {report.subject for report in closed}
    after = max(since, *(report.opened.at for report in reports))
    for commit in world.journal.latest("commit"):
        numbers = _NUMBER.findall(commit.title) if commit.at > after else []
        if any(thread_subject(commit.repo, int(number)) in subjects for number in numbers):
            fixes.append(commit)
    return next((fix for fix in fixes if fix.at > after), None)


def _often_pointed_to(world: World, issues: list[Thread]) -> list[Thread]:
    """Returns the items that these issues lead to more than once, by being alike or by a maintainer's reference."""
    pointers: Counter[Thread] = Counter()
    for issue in issues:
        pointers.update(match.thread for match in world.related(issue) if alike(world, issue, match.thread))
    for issue in issues:
        numbers = {number for comment in issue.comments if comment.by_maintainer for number in comment.refs}
        named = [world.thread(thread_subject(issue.repo, number)) for number in numbers]
        pointers.update(thread for thread in named if thread and thread.is_issue)
    return [item for item, times in pointers.items() if times >= _FEWEST_POINTERS]
