"""A github-backup folder, played back as it happened.

A backup holds each issue's final labels, milestone and assignees, so they are left out: only what has a time is shown.
"""

import json
import re
from bisect import bisect_right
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

_SUBFOLDERS = ("issues", "pulls", "releases", "milestones")
_REPO_IN_URL = re.compile(r"https?://[^/]+/(?P<repo>[\w.-]+/[\w.-]+)/")


class BackupHistory:
    """A sense that gives a backup's signals as the simulated clock reaches them."""

    def __init__(self, folder: Path) -> None:
        self._root = _backup_root(folder)
        self.repo = ""
        self.notices: list[Notice] = []
        """A warning for each file that was skipped."""
        self.signals = self._load_signals()
        """Oldest first."""
        self.background_until = self.signals[0].at

    def read(self, reading: Reading) -> None:
        """Adds to the reading what has happened since the last run."""
        cursor = reading.cursor(self.repo, "history")
        end = bisect_right(self.signals, reading.now, key=lambda signal: signal.at)
        for signal in self.signals[cursor.newest : end]:
            reading.signals.append(signal.model_copy(update={"background": signal.at < self.background_until}))
        cursor.newest = end
        cursor.backfilling = False
        reading.caught_up.add(self.repo)

    def _load_signals(self) -> list[Signal]:
        signals = []
        for subfolder in _SUBFOLDERS:
            for path in sorted(self._root.glob(f"{subfolder}/*.json")):
                try:
                    signals += self._load_file(path, subfolder)
                except (ValueError, TypeError, AttributeError) as error:
                    cause = describe_errors(error) if isinstance(error, ValidationError) else error
                    self.notices.append(Notice("history", "warn", f"{path} was skipped: {cause}"))
        if not signals:
            first_cause = str(self.notices[0]) if self.notices else ""
            raise UsageError(f"No issue in {self._root} can be read", first_cause)
        return sorted(signals, key=lambda signal: signal.at)

    def _load_file(self, path: Path, subfolder: str) -> list[Signal]:
        """Returns one file's signals. The first file also gives the repository's name."""
        data = json.loads(decode(path.read_bytes()))
        match = _REPO_IN_URL.match(data.get("html_url") or "")
        if not self.repo:
            self.repo = match["repo"] if match else f"backup/{self._root.name}"
        if subfolder == "releases":
            return _release_signals(self.repo, data)
        if subfolder == "milestones":
            return _milestone_signals(self.repo, data)
        return _item_signals(self.repo, data, is_pull=subfolder == "pulls")


def _release_signals(repo: str, data: dict[str, Any]) -> list[Signal]:
    signal = payloads.release_signal(repo, Release.model_validate(data))
    return [signal] if signal else []


def _milestone_signals(repo: str, data: dict[str, Any]) -> list[Signal]:
    """Dates an open milestone at its last update, because its counts are from then."""
    milestone = Milestone.model_validate(data)
    updated_at = time_of(data.get("updated_at"))
    if milestone.state == "open" and milestone.due_on and updated_at:
        return [payloads.milestone_signal(repo, milestone, updated_at)]
    return []


def _item_signals(repo: str, data: dict[str, Any], *, is_pull: bool) -> list[Signal]:
    """Returns the signals of an issue or pull request: its opening, people's comments, its events and its closing."""
    item_data = _with_updated_at(data)
    if is_pull:
        item_data["pull_request"] = {}
    item = Issue.model_validate(item_data)
    signals: list[Signal | None] = [payloads.issue_signal(repo, item, payloads.apparent_trust(item))]

    comments_key = "comment_regular_data" if is_pull else "comment_data"
    for comment_data in data.get(comments_key) or []:
        comment = Comment.model_validate(_with_updated_at(comment_data) | {"issue_url": f"/{item.number}"})
        if not comment.user.is_bot:
            signals.append(payloads.comment_signal(repo, comment, payloads.apparent_trust(comment)))

    item_reference = item.model_dump(include={"number", "user", "html_url"})
    for event_data in data.get("event_data") or []:
        event = Event.model_validate(event_data | {"issue": item_reference})
        signals.append(payloads.event_signal(repo, event))

    signals.append(payloads.closing_signal(repo, item))
    return [signal for signal in signals if signal]


def _with_updated_at(post: dict[str, Any]) -> dict[str, Any]:
    """Returns a copy of a post in which a missing `updated_at` is its time of creation."""
    return {"updated_at": post.get("created_at")} | post


def _backup_root(folder: Path) -> Path:
    """Returns the folder that holds `issues/`: the one given, its parent, or the only one below it."""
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
