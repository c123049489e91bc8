"""Reads what a repository announces outside its threads: milestones, releases and security alerts."""

from datetime import datetime

from six6_bot.github.forge import AlertSource, Forge
from six6_bot.protocol.errors import Forbidden, Gone, Notice
from six6_bot.protocol.forge import Alert, Milestone, Release
from six6_bot.protocol.signals import Signal, SignalKind, label_by_number
from six6_bot.reading import Reading
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import one_line

MILESTONE = SignalKind(name="milestone", noun="milestone", seen_by=("oracle",), lasting_state="open")
RELEASE = SignalKind(
    name="release",
    noun="release",
    seen_by=("watcher", "oracle"),
    read_by_daydream=True,
    read_by_meditation=True,
    lasting_state="published",
)
ALERT = SignalKind(
    name="alert", noun="security alert", label=label_by_number, seen_by=("watcher",), lasting_state="open"
)
KINDS = (MILESTONE, RELEASE, ALERT)

PAST_RELEASES = 10
"""How many a first reading looks for. They tell how often the project releases."""
_SHORT_EXCERPT = 400


def read_milestones(forge: Forge, repo: str, reading: Reading) -> None:
    milestones = reading.all_pages(lambda link: forge.milestones(repo, link))
    present = {
        str(milestone.number): milestone_signal(repo, milestone, reading.now)
        for milestone in milestones
        if milestone.due_on and milestone.state == "open"
    }
    reading.add_changes(reading.cursor(repo, "milestones"), present)


def read_releases(forge: Forge, repo: str, reading: Reading) -> None:
    cursor = reading.cursor(repo, "releases")
    reading.count_request()
    releases = forge.releases(repo, at_least=PAST_RELEASES if cursor.backfilling else 1, since=cursor.since)
    signals = list(filter(None, (release_signal(repo, release) for release in releases)))
    for signal in sorted(signals, key=lambda signal: signal.at):
        if signal.id not in cursor.seen:
            signal.background = cursor.backfilling or signal.at < reading.history_start(repo)
            reading.signals.append(signal)
    cursor.seen = {signal.id: "" for signal in signals} or cursor.seen
    cursor.since = reading.now
    cursor.backfilling = False


def read_alerts(forge: Forge, repo: str, reading: Reading, source: AlertSource) -> None:
    try:
        alerts = reading.all_pages(lambda link: forge.alerts(repo, source, link))
    except (Forbidden, Gone):
        # GitHub answers the same whether the feature is off or the token lacks the permission.
        permission = "vulnerability-alerts" if source == "dependabot" else "security-events"
        remedy = f"If they are switched on, give the token `{permission}: read`."
        reading.notices.append(Notice(f"{repo} {source}", "info", f"{repo}: no {source} alerts", remedy))
        return
    if alerts:
        reading.cursors.holds_private = True
    present = {str(alert.number): _alert_signal(repo, alert, source, reading.now) for alert in alerts}
    reading.add_changes(reading.cursor(repo, source), present)


def _alert_signal(repo: str, alert: Alert, source: AlertSource, now: datetime) -> Signal:
    return Signal(
        id="",  # `add_changes` gives it one.
        kind=ALERT.name,
        at=alert.created_at,
        repo=repo,
        subject=f"{repo}:{source}:{alert.number}",
        number=alert.number,
        trust="bot",
        url=alert.html_url,
        title=one_line(alert.summary),
        excerpt=alert.severity.lower(),
        state="open",
        facts={"read_at": now.isoformat()},
    )


def milestone_signal(repo: str, milestone: Milestone, now: datetime) -> Signal:
    """Returns the signal for an open milestone, with its counts as they are now."""
    subject = f"{repo}:milestone:{milestone.number}"
    return Signal(
        id=subject,
        kind=MILESTONE.name,
        at=now,
        repo=repo,
        subject=subject,
        number=milestone.number,
        trust="member",
        url=milestone.html_url,
        title=one_line(milestone.title),
        excerpt=f"{milestone.open_issues} open, {milestone.closed_issues} closed",
        state="open",
        due=milestone.due_on,
        facts={"open": milestone.open_issues, "closed": milestone.closed_issues},
    )


def release_signal(repo: str, release: Release) -> Signal | None:
    """Returns the signal for a release, unless it is a draft or a prerelease."""
    if not release.is_full or release.published_at is None:
        return None
    subject = f"{repo}:release:{release.id}"
    return Signal(
        id=subject,
        kind=RELEASE.name,
        at=release.published_at,
        repo=repo,
        subject=subject,
        trust="member",
        url=release.html_url,
        title=one_line(release.tag_name),
        state="published",
        excerpt=excerpt(release.body, _SHORT_EXCERPT),
    )
