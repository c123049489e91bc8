"""Turns GitHub's payloads into signals, the same way for the API, a backup and the local tracker."""

import re
from datetime import datetime
from typing import Any

from six6_bot.protocol.commands import Command
from six6_bot.protocol.forge import Comment, Event, Issue, Milestone, Post, Release
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.signals import Signal, Trust, item_subject
from six6_bot.text.excerpt import excerpt, own_words
from six6_bot.text.inert import one_line

_REPORT_EXCERPT = 1600
_SHORT_EXCERPT = 400
_MOST_REFS = 10
_EVENTS = {
    "closed": "closed",
    "reopened": "reopened",
    "labeled": "labeled",
    "unlabeled": "unlabeled",
    "assigned": "triaged",
    "milestoned": "triaged",
}


def apparent_trust(post: Post) -> Trust:
    if post.user.is_bot:
        return "bot"
    return "member" if post.author_association in ("OWNER", "MEMBER", "COLLABORATOR") else "outsider"


def _on_thread(repo: str, number: int, suffix: str, **fields: Any) -> Signal:
    subject = item_subject(repo, number)
    return Signal(id=subject + suffix, repo=repo, subject=subject, number=number, **fields)


def _reference(repo: str) -> str:
    return rf"(?:(?<![\w/&])#|/{re.escape(repo)}/(?:issues|pull)/)(\d{{1,9}})\b"


def _refs(repo: str, text: str) -> list[int]:
    return list(dict.fromkeys(map(int, re.findall(_reference(repo), text))))[:_MOST_REFS]


def issue_signal(repo: str, issue: Issue, trust: Trust) -> Signal:
    is_pull = issue.pull_request is not None
    return _on_thread(
        repo,
        issue.number,
        "",
        kind="pull" if is_pull else "issue",
        at=issue.created_at,
        actor=issue.user.login,
        trust=trust,
        url=issue.html_url,
        title=one_line(issue.title),
        excerpt=excerpt(issue.body, _SHORT_EXCERPT if is_pull else _REPORT_EXCERPT),
        refs=_refs(repo, own_words(issue.body)),
    )


def closing_signal(repo: str, issue: Issue) -> Signal | None:
    """Has the id of the close event too, so the two are one signal."""
    if issue.state != "closed" or issue.closed_at is None:
        return None
    suffix = f":closed:{issue.closed_at:%Y%m%d%H%M%S}"
    return _on_thread(
        repo, issue.number, suffix, kind="closed", at=issue.closed_at, url=issue.html_url, state=issue.state_reason
    )


def comment_signal(repo: str, comment: Comment, trust: Trust) -> Signal:
    said = own_words(comment.body)
    original = re.search(r"(?i)\b(?:dup(?:e|licates?|licate issue)?|same (?:issue |bug )?as)\b(?: of)?:? (?:\S{0,100}?)"
                         + _reference(repo), said)  # fmt: skip
    denied = original and re.search(r"(?i)(?:\bnot|n't)\b[^.]{0,20}$", said[: original.start()])
    return _on_thread(
        repo,
        comment.number,
        f":comment:{comment.id}",
        kind="comment",
        at=comment.created_at,
        actor=comment.user.login,
        trust=trust,
        url=comment.html_url,
        excerpt=excerpt(said or comment.body, _SHORT_EXCERPT),
        refs=_refs(repo, said),
        facts={"duplicate_of": int(original[1])} if original and not denied else {},
    )


def command_signal(repo: str, comment: Comment, command: Command) -> Signal:
    """One id for all versions of the comment, so it acts once, at the first version that parses."""
    return _on_thread(
        repo,
        comment.number,
        f":command:{comment.id}",
        kind="command",
        at=comment.updated_at,
        actor=comment.user.login,
        trust="writer",
        url=comment.html_url,
        state=one_line(command.verb)[:40],
        excerpt=one_line(command.argument)[:_REPORT_EXCERPT],
        facts={"bare": True} if command.bare else {},
    )


def event_signal(repo: str, event: Event) -> Signal | None:
    """Leaves out the triage that says nothing about maintainers: a bot's, and an issue form's."""
    kind, issue = _EVENTS.get(event.event), event.issue
    if kind is None or issue is None:
        return None
    label = event.label.name if event.label else ""
    by_another = not event.actor.is_bot and event.actor.login != issue.user.login
    if kind in ("closed", "reopened"):
        suffix, state = f":{kind}:{event.created_at:%Y%m%d%H%M%S}", event.state_reason or issue.state_reason
    elif by_another or (label.lower() == NEEDS_DECISION and not event.actor.is_bot):
        suffix, state = f":event:{event.id}", one_line(label)
    else:
        return None
    return _on_thread(
        repo,
        issue.number,
        suffix,
        kind=kind,
        at=event.created_at,
        actor=event.actor.login,
        trust="bot" if event.actor.is_bot else "member" if by_another else "outsider",
        url=issue.html_url,
        state=state,
    )


def reactions_signal(repo: str, issue: Issue, now: datetime, counts: dict[str, int]) -> Signal:
    suffix = f":reactions:{now:%Y%m%d%H%M%S}"
    return _on_thread(repo, issue.number, suffix, kind="reactions", at=now, url=issue.html_url, facts=counts)


def milestone_signal(repo: str, milestone: Milestone, now: datetime) -> Signal:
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
    """Prereleases are left out: a nightly one would be news every day."""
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
        excerpt=excerpt(release.body, _SHORT_EXCERPT),
    )
