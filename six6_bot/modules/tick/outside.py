"""The rules for sources beyond GitHub: the Oracle's for calendars, and the Watcher's for the rest."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.modules.tick.scene import RuleFunction, Scene, finding_id
from six6_bot.protocol.findings import Finding, Rule
from six6_bot.protocol.signals import Signal
from six6_bot.text.excerpt import shorten

_NEWS = timedelta(days=2)


def calendar_entries(scene: Scene) -> Iterator[Finding]:
    listed = {(source.key, f"calendar {source.title}") for source in scene.settings.senses.calendars}
    for event in scene.world.latest("event"):
        ends = datetime.fromisoformat(str(event.facts["ends"]))
        if (
            event.due
            and event.state == "open"
            and (event.facts["source"], event.repo) in listed
            and not scene.reached(ends)
        ):
            start, last = (
                moment.astimezone(scene.settings.zone) for moment in (event.due, ends - timedelta(seconds=1))
            )
            when = f"{start:%A} {scene.day(start)}" + ("" if event.facts["all_day"] else f" at {start:%H:%M}")
            until = f", until {scene.day(last)}" * (last - start >= timedelta(days=1))
            finding = _finding(scene, event, "event", f"{event.title}, {when}{until}", 4)
            finding.thread, finding.due, finding.reason = "oracle", event.due, f"an entry of the {event.repo}"
            yield finding


def command_output(scene: Scene) -> Iterator[Finding]:
    listed = {command.name for command in scene.settings.senses.commands}
    for history in (history for history in scene.world.histories("output") if history[-1].title in listed):
        last = history[-1]
        if last.state == "over":
            yield _finding(
                scene, last, "threshold", f"{last.title} is past its threshold: {shorten(last.excerpt, 200)}", 7
            )
        if news := [output for output in reversed(history) if output.state == "changed" and _is_news(scene, output)]:
            said = shorten("; ".join(output.excerpt for output in news), 300)
            yield _finding(scene, news[0], "news", f"{last.title} has changed: {said}", 4)


def feed_posts(scene: Scene) -> Iterator[Finding]:
    listed = {source.key for source in scene.settings.senses.feeds}
    for post in scene.world.latest("post"):
        if post.facts["source"] in listed and _is_news(scene, post):
            yield _finding(scene, post, "news", f"{post.actor}: {post.title}", 3)


def observations(scene: Scene) -> Iterator[Finding]:
    for seen in scene.world.latest("observation"):
        if _is_news(scene, seen):
            yield _finding(scene, seen, "news", f"The {seen.actor} says: {shorten(seen.excerpt or seen.title, 200)}", 4)


def _is_news(scene: Scene, signal: Signal) -> bool:
    return not signal.background and scene.within(signal.at, _NEWS)


def _finding(scene: Scene, signal: Signal, rule: Rule, summary: str, importance: int) -> Finding:
    return Finding(
        id=finding_id(rule, signal.subject),
        rule=rule,
        thread="watcher",
        summary=summary,
        reason=f"the {signal.repo}",
        importance=importance,
        anchors=[signal.subject],
        evidence=[scene.world.cite(signal)],
        since=signal.at,
    )


RULES: list[RuleFunction] = [calendar_entries, command_output, feed_posts, observations]
