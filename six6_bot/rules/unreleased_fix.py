"""The rule `unreleased`: a severe report's fix has been merged for longer than the project usually takes to release.

That is the median time between its last ten releases, and three days at least. With fewer than two releases it says
nothing. Those who wait are the people outside the project who wrote on the report or on one of its duplicates.
A fix leaves the line when it is dormant, and has waited twice the usual time.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median_low

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.rules.importance import PRESSING
from six6_bot.rules.owed import OwedFacts, WaitingLine
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import YOUR_TURN
from six6_bot.text.phrases import count, span
from six6_bot.threads.severity import severity_of
from six6_bot.threads.thread import DORMANT_AFTER, Thread
from six6_bot.threads.turns import issues_named_by
from six6_bot.threads.world import World

_RELEASES_COMPARED = 10
_SHORTEST_WAIT = timedelta(days=3)


class UnreleasedFix(Rule):
    name = "unreleased"
    line = WaitingLine(YOUR_TURN)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        by_repo = defaultdict(list)
        for release in sorted(given.world.journal.latest("release"), key=lambda release: release.at):
            by_repo[release.repo].append(release)
        for releases in by_repo.values():
            gaps = [later.at - earlier.at for earlier, later in pairwise(releases[-_RELEASES_COMPARED:])]
            if not gaps:
                continue
            usual = median_low(gaps)
            shown_for = max(DORMANT_AFTER, 2 * usual)
            merges = _severe_fixes_since(releases[-1], given.world)
            merges = {report: at for report, at in merges.items() if given.is_within(at, shown_for)}
            if merges and given.has_reached(min(merges.values()) + max(usual, _SHORTEST_WAIT)):
                yield self._finding(given, releases[-1], usual, merges)

    def _finding(self, given: RuleInput, release: Signal, usual: timedelta, merges: dict[Thread, datetime]) -> Finding:
        world = given.world
        reports = list(merges)
        fixes = [pull for pull in world.pulls_naming_as_fixed(reports[0]) if pull.is_merged]
        since = merges[reports[0]]
        merge = f"was merged in {given.labels(fixes)} on {given.day(since)}"
        summary = f"The fix for {given.name(reports[0])} {merge}, and is unreleased."
        if reports[1:]:
            summary += f" So are those for {given.labels(reports[1:])}."
        summary += f" The last release was {world.label(release)}, and there is usually one every {span(usual)}."
        if people := _people_waiting(world, reports):
            summary += f" {count(len(people), 'person waits', 'people wait')}."
        severity = severity_of(reports[0])
        return Finding(
            id=self.finding_id(release.subject),
            rule=self.name,
            thread="oracle",
            repo=release.repo,
            summary=summary,
            reason="a severe report's fix has waited longer than the usual time between releases",
            importance=PRESSING,
            anchors=[f"{release.subject}:unreleased"],
            evidence=[world.cite(release), *map(world.cite_thread, reports + fixes)],
            since=since,
            facts=OwedFacts(next_step="Make a release.", stake=severity.kind if severity else "").as_stored(),
        )


def _severe_fixes_since(release: Signal, world: World) -> dict[Thread, datetime]:
    """Returns the severe reports that a merge has closed since a release, with its time, the earliest first."""
    merges: dict[Thread, datetime] = {}
    for pull in world.merged_since(release.repo, release.at):
        for report in issues_named_by(pull, world) if pull.fixes else ():
            if pull.last_state and report.closed and severity_of(report):
                merges.setdefault(report, pull.last_state.at)
    return merges


def _people_waiting(world: World, reports: list[Thread]) -> set[str]:
    threads = reports + [duplicate for report in reports for duplicate in world.duplicates_of(report)]
    posts = [post for thread in threads for post in [thread.opened, *thread.comments]]
    return {post.actor for post in posts if not (world.people.is_by_maintainer(post) or world.people.is_by_bot(post))}
