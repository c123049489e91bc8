"""Turns GitHub's payloads into signals, for what is no event of a thread."""

from datetime import datetime
from typing import Any

from six6_bot.protocol.forge import Issue, Milestone, Release
from six6_bot.protocol.signals import Signal, thread_subject
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import one_line

_SHORT_EXCERPT = 400


def reactions_signal(repo: str, issue: Issue, now: datetime, counts: dict[str, int]) -> Signal:
    """Returns the signal that the thumbs on an issue have changed."""
    return _signal_on_thread(
        repo,
        issue.number,
        id_suffix=f":reactions:{now:%Y%m%d%H%M%S}",
        kind="reactions",
        at=now,
        url=issue.html_url,
        facts=counts,
    )


def milestone_signal(repo: str, milestone: Milestone, now: datetime) -> Signal:
    """Returns the signal for an open milestone, with its counts as they are now."""
    subject = f"{repo}:milestone:{milestone.number}"
    return Signal(
        id=subject,
        kind="milestone",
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
    """Returns the signal for a published release. Prereleases are left out: a nightly one would be news every day."""
    if release.draft or release.prerelease or release.published_at is None:
        return None
    subject = f"{repo}:release:{release.id}"
    return Signal(
        id=subject,
        kind="release",
        at=release.published_at,
        repo=repo,
        subject=subject,
        trust="member",
        url=release.html_url,
        title=one_line(release.tag_name),
        state="published",
        excerpt=excerpt(release.body, _SHORT_EXCERPT),
    )


def _signal_on_thread(repo: str, number: int, *, id_suffix: str, **fields: Any) -> Signal:
    """Returns a signal about an issue or pull request, whose id is its subject and the suffix."""
    subject = thread_subject(repo, number)
    return Signal(id=subject + id_suffix, repo=repo, subject=subject, number=number, **fields)
