"""Reads a folder that github-backup or github-metadata-backup wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from six6_bot.protocol.base import describe_errors, time_of
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.forge import Issue, Milestone, Release
from six6_bot.protocol.signals import Signal
from six6_bot.replay.backup_thread import BackupThread, backed_up_question, main_record
from six6_bot.replay.history import History
from six6_bot.replay.period import RequestedDays
from six6_bot.sources.github import announcements
from six6_bot.store.encoding import decode
from six6_bot.threads.references import fixed_numbers
from six6_bot.threads.thread import Thread

_THREAD_FOLDERS = ("issues", "pulls")
_SUBFOLDERS = (*_THREAD_FOLDERS, "discussions", "releases", "milestones")
_REPO_IN_URL = re.compile(r"https?://[^/]+/(?P<repo>[\w.-]+/[\w.-]+)/")
_NUMBER_IN_A_REFERENCE = re.compile(r"(?:#|/issues/|/pull/)(\d+)")


class Backup:
    def __init__(self, folder: Path) -> None:
        self._root = _backup_root(folder)
        self._repo = ""
        self._notices: list[Notice] = []
        self._files: dict[Path, BackupThread] = {}
        self._questions: list[Thread] = []
        self._signals: list[Signal] = []
        for subfolder in _SUBFOLDERS:
            for path in sorted(self._root.glob(f"{subfolder}/*.json")):
                with self._skipping(path):
                    self._load(path, subfolder)
        if not (self._files or self._questions or self._signals):
            first_cause = str(self._notices[0]) if self._notices else ""
            raise UsageError(f"No issue in {self._root} can be read", first_cause)

    def history(self, days: RequestedDays, background: timedelta) -> History:
        """Returns what a replay of these days needs.

        Of a pull request that ended before the `background`, that is who did what, and none of what they wrote,
        unless it names a thread that is still open, or fixes one and has not been released.
        """
        times = [at for file in self._files.values() for at in (file.issue.created_at, file.last_move_at)]
        times += [event.at for question in self._questions for event in question.events if event.has_text]
        times += [signal.at for signal in self._signals]
        period = days.period(min(times), max(times))
        threads = list(self._questions)
        issues = [file.issue for file in self._files.values()]
        still_open = {str(issue.number) for issue in issues if (issue.closed_at or period.end) >= period.start}
        releases = [signal.at for signal in self._signals if signal.kind == announcements.RELEASE.name]
        last_release = max((at for at in releases if at < period.start), default=period.start)
        # A backup that was once made without pull requests has them among its issues too. The fuller file wins.
        paths = {file.issue.number: path for path, file in self._files.items()}
        for path in paths.values():
            file = self._files[path]
            issue = file.issue
            has_long_ended = (
                issue.closed_at is not None and max(issue.closed_at, file.last_move_at) < period.start - background
            )
            if has_long_ended and issue.closed_at and issue.closed_at >= last_release:
                has_long_ended = not fixed_numbers(self._repo, issue.body)
            if issue.created_at < period.end:
                with self._skipping(path):
                    with_texts = issue.pull_request is None or not has_long_ended or _names_one_of(issue, still_open)
                    threads.append(file.thread(period.start, period.end, with_texts=with_texts))
        threads = [thread for thread in threads if not thread.is_own]
        return History(self._repo, period, threads, self._signals, self._notices, partial(_whole_posts, paths))

    @contextmanager
    def _skipping(self, path: Path) -> Iterator[None]:
        """Turns a fault in one file into a warning."""
        try:
            yield
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            cause = describe_errors(error) if isinstance(error, ValidationError) else error
            self._notices.append(Notice("history", "warn", f"{path} was skipped: {cause}"))

    def _load(self, path: Path, subfolder: str) -> None:
        """Reads one file. The first also gives the repository's name."""
        data = json.loads(decode(path.read_bytes()))
        match = _REPO_IN_URL.match(main_record(data).get("html_url") or "")
        if not self._repo:
            self._repo = match["repo"] if match else f"backup/{self._root.name}"
        if subfolder in _THREAD_FOLDERS:
            self._files[path] = BackupThread.of(self._repo, data, is_pull=subfolder == "pulls")
        elif subfolder == "discussions":
            self._questions += filter(None, [backed_up_question(self._repo, data)])
        elif subfolder == "releases":
            self._signals += filter(None, [announcements.release_signal(self._repo, Release.model_validate(data))])
        else:
            self._signals += _milestone_signals(self._repo, data)


def _names_one_of(pull: Issue, numbers: set[str]) -> bool:
    return not numbers.isdisjoint(_NUMBER_IN_A_REFERENCE.findall(pull.body))


def _whole_posts(paths: dict[int, Path], thread: Thread) -> dict[str, str]:
    """Reads a thread's file again, since the texts of all threads would take much memory."""
    if thread.number not in paths:
        return {}
    file = BackupThread.of(thread.repo, json.loads(decode(paths[thread.number].read_bytes())), is_pull=thread.is_pull)
    posts = {(entry.get("html_url") or "").partition("#")[2]: entry.get("body") or "" for _, entry in file.entries}
    return posts | {"": file.issue.body}


def _milestone_signals(repo: str, data: dict[str, Any]) -> list[Signal]:
    """Dates an open milestone at its last update, because its counts are from then."""
    milestone = Milestone.model_validate(data)
    updated_at = time_of(data.get("updated_at"))
    if milestone.state == "open" and milestone.due_on and updated_at:
        return [announcements.milestone_signal(repo, milestone, updated_at)]
    return []


def _backup_root(folder: Path) -> Path:
    """Returns the folder that holds `issues/` or `pulls/`: the one given, its parent, or the only one below it."""
    folder = folder.resolve()
    if folder.name in _THREAD_FOLDERS and not _holds_threads(folder):
        return folder.parent
    for candidates in ([folder], folder.glob("*"), folder.glob("repositories/*")):
        roots = sorted(filter(_holds_threads, candidates))
        if len(roots) == 1:
            return roots[0]
        if roots:
            raise UsageError(f"{folder} holds {len(roots)} repositories", f"Name one of them, such as {roots[0]}.")
    raise UsageError(
        f"{folder} is not a github-backup folder: there is no `issues` or `pulls` folder in it",
        "Make one with `github-backup OWNER --repository NAME --all`, or with github-metadata-backup.",
    )


def _holds_threads(folder: Path) -> bool:
    return any((folder / name).is_dir() for name in _THREAD_FOLDERS)
