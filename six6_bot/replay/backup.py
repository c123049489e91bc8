"""A github-backup folder, played back as it happened.

A backup holds each issue's final labels, milestone and assignees, so they are left out: only what has a time is shown.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from six6_bot.protocol.base import describe_errors, time_of
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.forge import Comment, Event, Issue, Milestone, Release
from six6_bot.protocol.signals import Signal
from six6_bot.senses import payloads
from six6_bot.senses.reading import Reading
from six6_bot.store.disk import decode

_PARTS = ("issues", "pulls", "releases", "milestones")


class History:
    def __init__(self, folder: Path) -> None:
        root = _backup_root(folder)
        self.repo = ""
        self.skipped: list[Notice] = []
        signals: list[Signal] = []
        for path in (path for part in _PARTS for path in sorted(root.glob(f"{part}/*.json"))):
            try:
                signals += list(self._signals(json.loads(decode(path.read_bytes())), path.parent.name, root.name))
            except (ValueError, TypeError, AttributeError) as error:
                cause = describe_errors(error) if isinstance(error, ValidationError) else error
                self.skipped.append(Notice("history", "warn", f"{path} was skipped: {cause}"))
        if not signals:
            raise UsageError(f"No issue in {root} can be read", str(self.skipped[0]) if self.skipped else "")
        self.signals = sorted(signals, key=lambda signal: signal.at)
        self.begins = self.signals[0].at
        """What happened before this is background."""

    def _signals(self, data: dict[str, Any], part: str, folder_name: str) -> Iterator[Signal]:
        named = re.match(r"https?://[^/]+/([\w.-]+/[\w.-]+)/", data.get("html_url") or "")
        self.repo = repo = self.repo or (named[1] if named else f"backup/{folder_name}")
        if part == "releases":
            yield from filter(None, [payloads.release_signal(repo, Release.model_validate(data))])
            return
        if part == "milestones":
            # Its counts are those of its last update, so that is when it becomes known.
            milestone, updated = Milestone.model_validate(data), time_of(data.get("updated_at"))
            if milestone.state == "open" and milestone.due_on and updated:
                yield payloads.milestone_signal(repo, milestone, updated)
            return
        issue = Issue.model_validate(_dated(data) | ({"pull_request": {}} if part == "pulls" else {}))
        yield payloads.issue_signal(repo, issue, payloads.apparent_trust(issue))
        for raw in data.get("comment_regular_data" if part == "pulls" else "comment_data") or []:
            comment = Comment.model_validate(_dated(raw) | {"issue_url": f"/{issue.number}"})
            if not comment.user.is_bot:
                yield payloads.comment_signal(repo, comment, payloads.apparent_trust(comment))
        about = issue.model_dump(include={"number", "user", "html_url"})
        events = [Event.model_validate(raw | {"issue": about}) for raw in data.get("event_data") or []]
        yield from filter(None, [payloads.event_signal(repo, event) for event in events])
        yield from filter(None, [payloads.closing_signal(repo, issue)])

    def read(self, reading: Reading) -> None:
        cursor = reading.cursor(self.repo, "history")
        end = bisect_right(self.signals, reading.now, key=lambda signal: signal.at)
        for signal in self.signals[cursor.newest : end]:
            reading.signals.append(signal.model_copy(update={"background": signal.at < self.begins}))
        cursor.newest, cursor.backfilling = end, False
        reading.caught_up.add(self.repo)


def _dated(post: dict[str, Any]) -> dict[str, Any]:
    return {"updated_at": post.get("created_at")} | post


def _backup_root(folder: Path) -> Path:
    """The folder that holds `issues/`: the one given, its parent, or the only one below it."""
    folder = folder.resolve()
    if folder.name == "issues" and not (folder / "issues").is_dir():
        return folder.parent
    for pattern in ("issues", "*/issues", "repositories/*/issues"):
        roots = sorted(path.parent for path in folder.glob(pattern) if path.is_dir())
        if len(roots) == 1:
            return roots[0]
        if roots:
            raise UsageError(f"{folder} holds {len(roots)} repositories", f"Name one of them, such as {roots[0]}.")
    raise UsageError(
        f"{folder} is not a github-backup folder: there is no `issues` folder in it",
        "Make one with `github-backup OWNER --repository NAME --issues --issue-comments --issue-events`.",
    )
