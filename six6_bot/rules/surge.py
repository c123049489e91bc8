"""The rule `surge`: a crowd has joined one issue, or far more reports than usual have come in.

A crowd is five people on an unanswered thread in three days. Far more is twice the usual number in four days.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.rules.importance import PRESSING
from six6_bot.rules.parts import Log
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, short_title
from six6_bot.threads.event import Event
from six6_bot.threads.thread import Thread

_CROWD = 5
_CROWD_WINDOW = timedelta(days=3)
_SURGE_WINDOW = timedelta(days=4)
_BASELINE = timedelta(days=28)
_SURGE_FACTOR = 2
_SMALLEST_SURGE = 8
_REPORTS_CITED = 3
_TITLES_TO_BLAME_A_VERSION = 3


class Surge(Rule):
    name = "surge"
    log = Log(tells_changes=False)  # Its count moves with every issue.

    def find(self, given: RuleInput) -> Iterator[Finding]:
        yield from self._crowded_issues(given)
        yield from self._waves_of_reports(given)

    def _crowded_issues(self, given: RuleInput) -> Iterator[Finding]:
        """Yields the open issues that several people have joined since a maintainer last acted there."""
        window_start = given.start_of_last(_CROWD_WINDOW)
        for thread in given.awake_threads:
            if thread.last_event_at < window_start or len(thread.events) <= _CROWD or not thread.is_issue:
                continue  # A quick test that spares reading the comments of most issues.
            comments = _latest_comment_of_each_newcomer(thread, window_start)
            if len(comments) < _CROWD:
                continue
            times = sorted(comment.at for comment in comments)
            given.look_again_at(times[-_CROWD] + _CROWD_WINDOW)
            latest = max(comments, key=lambda comment: comment.at)
            yield Finding(
                id=self.finding_id(thread.subject),
                rule=self.name,
                thread="watcher",
                repo=latest.repo,
                summary=f"{len(comments)} people joined {given.label(thread)} within three days: {short_title(thread)}",
                reason="none of them has had a maintainer's reply",
                importance=PRESSING,
                anchors=[f"{thread.subject}:crowd"],
                evidence=[given.world.cite(latest, thread.title)],
                since=times[0],
            )

    def _waves_of_reports(self, given: RuleInput) -> Iterator[Finding]:
        """Yields the repositories with far more reports than they usually get, which mostly follows a release.

        One with no report in the four weeks before has nothing to compare with, and so no surge.
        """
        reports_by_repo: dict[str, list[Thread]] = defaultdict(list)
        for thread in given.issues_of_last(_SURGE_WINDOW + _BASELINE):
            if thread.opened.trust == "outsider":
                reports_by_repo[thread.repo].append(thread)
        window_start = given.start_of_last(_SURGE_WINDOW)
        for reports in reports_by_repo.values():
            recent = [thread for thread in reports if thread.opened.at >= window_start]
            usual = (len(reports) - len(recent)) * (_SURGE_WINDOW / _BASELINE)
            latest_by_person = {thread.opened.actor: thread.opened.at for thread in recent}
            people_needed = _people_for_a_surge(usual)
            if usual and len(latest_by_person) >= people_needed:
                given.look_again_at(sorted(latest_by_person.values())[-people_needed] + _SURGE_WINDOW)
                yield self._wave(given, recent, usual)

    def _wave(self, given: RuleInput, reports: list[Thread], usual: float) -> Finding:
        repo = reports[0].repo
        summary = f"{len(reports)} reports{given.in_repo(repo)} in four days, against a usual {max(1, round(usual))}"
        evidence = [given.world.cite_thread(thread) for thread in reversed(reports[-_REPORTS_CITED:])]
        if release := _recent_release(given, repo):
            summary += f", since the release of {release.title}"
            evidence.insert(0, given.world.cite(release))
        else:
            summary += _blamed_version(reports)
        return Finding(
            id=self.finding_id(f"{repo}:{reports[0].subject}"),
            rule=self.name,
            thread="watcher",
            repo=repo,
            summary=summary,
            reason="compared with the four weeks before",
            importance=PRESSING,
            anchors=[f"{repo}:surge"],
            evidence=evidence,
            since=reports[0].opened.at,
        )


def _latest_comment_of_each_newcomer(thread: Thread, window_start: datetime) -> list[Event]:
    """Returns one comment for each person, the reporter aside, who wrote in the window and has had no reply."""
    last_handled = max((signal.at for signal in thread.maintainer_actions), default=thread.opened.at)
    by_person = {}
    for comment in thread.comments:
        if comment.actor != thread.opened.actor and comment.at > last_handled and comment.at >= window_start:
            by_person[comment.actor] = comment
    return list(by_person.values())


def _people_for_a_surge(usual: float) -> int:
    # Three standard deviations of a Poisson count, so that chance alone does not make a small project's surge.
    beyond_chance = usual + 3 * usual**0.5
    return math.ceil(max(_SMALLEST_SURGE, _SURGE_FACTOR * usual, beyond_chance))


def _recent_release(given: RuleInput, repo: str) -> Signal | None:
    earliest = given.start_of_last(2 * _SURGE_WINDOW)
    releases = [each for each in given.world.journal.latest("release") if each.repo == repo and each.at >= earliest]
    return releases[-1] if releases else None


def _blamed_version(reports: list[Thread]) -> str:
    """Returns a clause on the version number that most titles name, if several do."""
    named = [version for thread in reports for version in set(re.findall(r"(?<![\d.])\d+\.\d+", thread.title))]
    for version, titles in Counter(named).most_common(1):
        if titles >= _TITLES_TO_BLAME_A_VERSION:
            return f"; {titles} name {version} in the title"
    return ""
