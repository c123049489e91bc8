"""The Watcher's rules: red CI, security alerts, reverts and surges."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile

from six6_bot.modules.tick.scene import RuleFunction, Scene, finding_id, title_of
from six6_bot.project.world import TrackerItem
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.text.phrases import count, listing

_STALE_CI = timedelta(days=14)
_REVERT_NEWS = timedelta(days=3)
_SURGE = timedelta(days=4)
_SURGE_BASELINE = timedelta(days=28)
_SURGE_FACTOR = 2
_SURGE_AT_LEAST = 8
_CROWD = 5
_CROWD_WINDOW = timedelta(days=3)


def red_ci(scene: Scene) -> Iterator[Finding]:
    """Workflows that went red on the same commit are one fault."""
    faults: dict[tuple[str, object], list[list[Signal]]] = defaultdict(list)
    for history in scene.world.histories("run"):
        latest_first = sorted(history, key=lambda run: (run.at, run.number, run.facts["attempt"]), reverse=True)
        streak = list(takewhile(lambda run: run.state == "failure", latest_first))[::-1]
        if len(streak) >= scene.settings.rules.ci_failures:
            faults[streak[0].repo, streak[0].facts["sha"]].append(streak)
    for (repo, sha), streaks in faults.items():
        runs = sorted((run for streak in streaks for run in streak), key=lambda run: (run.at, run.seq))
        first, last = runs[0], runs[-1]
        workflows = listing(sorted(streak[0].title for streak in streaks))
        times = count(max(map(len, streaks)), "time")
        yield Finding(
            id=finding_id("ci", first.id),
            rule="ci",
            thread="watcher",
            repo=repo,
            summary=f"{workflows} on {first.facts['branch']}{scene.where(repo)} "
            f"{'has' if len(streaks) == 1 else 'have'} failed {times} since {str(sha)[:7]}",
            reason=f"{count(len(runs), 'failed run')} on the default branch, and no success since",
            importance=9,
            anchors=[streak[0].id for streak in streaks],
            topics=[streak[0].subject for streak in streaks],
            evidence=[scene.world.cite(run, _failure(scene, run)) for run in [first, *runs[1:][-4:]]],
            since=first.at,
            urgent=True,
            ask=not last.background or scene.within(last.at, _STALE_CI),
            facts={
                "workflows": workflows,
                "branch": str(first.facts["branch"]),
                "runs": [streak[-1].number for streak in streaks],
                "attempts": [int(streak[-1].facts["attempt"]) for streak in streaks],
                "commits": len({run.facts["sha"] for run in runs}),
            },
        )


def _failure(scene: Scene, run: Signal) -> str:
    again = f" (attempt {run.facts['attempt']})" if run.facts["attempt"] != 1 else ""
    change = f": {run.excerpt}" if run.excerpt and run.excerpt != run.title else ""
    return f"{run.title} failed on {scene.day(run.at)}{again} at {str(run.facts['sha'])[:7]}{change}"


def security_alerts(scene: Scene) -> Iterator[Finding]:
    """Alerts that were first read together are one finding, so that a neglected lock file asks once."""
    batches: dict[tuple[str, object], list[Signal]] = defaultdict(list)
    for history in scene.world.histories("alert"):
        if history[-1].state == "open":
            batches[history[0].repo, history[0].facts["read_at"]].append(history[-1])
    for (repo, _), alerts in batches.items():
        grave = [alert for alert in alerts if alert.excerpt in ("critical", "high")]
        worst = min(grave or alerts, key=lambda alert: (alert.excerpt != "critical", alert.number))
        others = f", and {len(alerts) - 1} more" if len(alerts) > 1 else ""
        listed = [worst, *(alert for alert in alerts if alert is not worst)][:10]
        yield Finding(
            id=finding_id("alert", min(alert.subject for alert in alerts)),
            rule="alert",
            thread="watcher",
            repo=repo,
            summary=f"Security {scene.world.label(worst)}{scene.where(repo)} ({worst.excerpt}): {worst.title}{others}",
            reason=f"GitHub lists {count(len(alerts), 'open security alert')}",
            importance=10 if grave else 5,
            anchors=[alert.subject for alert in alerts],
            evidence=[scene.world.cite(alert, f"{alert.title} ({alert.excerpt})") for alert in listed],
            since=min(alert.at for alert in alerts),
            urgent=bool(grave),
            ask=bool(grave),
        )


def reverts(scene: Scene) -> Iterator[Finding]:
    for revert in scene.world.latest("revert"):
        if scene.within(revert.at, _REVERT_NEWS):
            yield Finding(
                id=finding_id("revert", revert.subject),
                rule="revert",
                thread="watcher",
                repo=revert.repo,
                summary=f"{scene.world.label(revert)} {revert.title}",
                reason="the commit is a revert",
                importance=4,
                anchors=[revert.subject],
                evidence=[scene.world.cite(revert)],
                since=revert.at,
            )


def crowded_threads(scene: Scene) -> Iterator[Finding]:
    """Several people have joined an open issue since a maintainer last spoke there."""
    since = scene.ago(_CROWD_WINDOW)
    for item in scene.world.open_issues():
        if len(item.signals) <= _CROWD or item.last_heard < since:
            continue
        answered = max((signal.at for signal in item.maintainer_actions), default=item.opened.at)
        voices = {
            comment.actor: comment
            for comment in item.comments
            if comment.at > answered and comment.actor != item.opened.actor and comment.at >= since
        }
        if len(voices) >= _CROWD:
            scene.wake(sorted(comment.at for comment in voices.values())[-_CROWD] + _CROWD_WINDOW)
            latest = max(voices.values(), key=lambda comment: comment.at)
            yield Finding(
                id=finding_id("surge", item.subject),
                rule="surge",
                thread="watcher",
                repo=latest.repo,
                summary=f"{len(voices)} people joined {scene.name(item)} within three days: {title_of(item)}",
                reason="none of them has had a maintainer's reply",
                importance=6,
                anchors=[f"{item.subject}:crowd"],
                evidence=[scene.world.cite(latest, item.title)],
                since=min(comment.at for comment in voices.values()),
            )


def issue_surges(scene: Scene) -> Iterator[Finding]:
    """Far more reports than this project usually gets, which is mostly a release's fallout."""
    by_repo: dict[str, list[TrackerItem]] = defaultdict(list)
    for item in scene.recent_issues(_SURGE + _SURGE_BASELINE):
        if item.opened.trust == "outsider":
            by_repo[item.opened.repo].append(item)
    for repo, items in by_repo.items():
        recent = [item for item in items if item.opened.at >= scene.ago(_SURGE)]
        usual = (len(items) - len(recent)) * (_SURGE / _SURGE_BASELINE)
        people = {item.opened.actor: item.opened.at for item in recent}
        # Three standard deviations of a Poisson count, so that chance alone does not make a small project's surge.
        enough = math.ceil(max(_SURGE_AT_LEAST, _SURGE_FACTOR * usual, usual + 3 * usual**0.5))
        if not usual or len(people) < enough:
            continue
        scene.wake(sorted(people.values())[-enough] + _SURGE)
        releases = [
            release
            for release in scene.world.latest("release")
            if release.repo == repo and release.at >= scene.ago(2 * _SURGE)
        ]
        cause = f", since the release of {releases[-1].title}" if releases else _named_version(recent)
        yield Finding(
            id=finding_id("surge", f"{repo}:{recent[0].subject}"),
            rule="surge",
            thread="watcher",
            repo=repo,
            summary=f"{len(recent)} reports{scene.where(repo)} in four days, "
            f"against a usual {max(1, round(usual))}{cause}",
            reason="compared with the four weeks before",
            importance=6,
            anchors=[f"{repo}:surge"],
            evidence=[*map(scene.world.cite, releases[-1:]), *map(scene.world.cite_item, recent[:-4:-1])],
            since=recent[0].opened.at,
        )


def _named_version(items: list[TrackerItem]) -> str:
    named = Counter(version for item in items for version in set(re.findall(r"(?<![\d.])\d+\.\d+", item.title)))
    return next((f"; {n} name {version} in the title" for version, n in named.most_common(1) if n >= 3), "")


RULES: list[RuleFunction] = [red_ci, security_alerts, reverts, crowded_threads, issue_surges]
