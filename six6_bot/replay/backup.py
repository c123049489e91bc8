"""A folder that github-backup or github-metadata-backup wrote, played back as it happened."""

import json
import re
from bisect import bisect_right
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from six6_bot.protocol.base import describe_errors, time_of
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.forge import Milestone, Release
from six6_bot.protocol.outbox import is_by_some_six6
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.replay.backup_question import QUESTIONS_FOLDER, question_signals
from six6_bot.replay.backup_thread import BackupThread, main_record
from six6_bot.senses import payloads
from six6_bot.senses.reading import Reading
from six6_bot.store.disk import NotUnicode, decode

_THREAD_FOLDERS = ("issues", "pulls")
_SUBFOLDERS = (*_THREAD_FOLDERS, "releases", "milestones", QUESTIONS_FOLDER)
_REPO_IN_URL = re.compile(r"https?://[^/]+/(?P<repo>[\w.-]+/[\w.-]+)/")


class BackupHistory:
    """A sense that gives a backup's signals as the simulated clock reaches them."""

    def __init__(self, folder: Path) -> None:
        self._root = _backup_root(folder)
        self.repo = ""
        self.notices: list[Notice] = []
        """A warning for each file that was skipped."""
        self._undated_labels: dict[str, list[str]] = {}
        self.signals = self._load_signals()
        """Oldest first."""
        self.background_until = self.signals[0].at

    def read(self, reading: Reading) -> None:
        """Adds to the reading what has happened since the last run."""
        cursor = reading.cursor(self.repo, "history")
        end = bisect_right(self.signals, reading.now, key=lambda signal: signal.at)
        for signal in self.signals[cursor.newest : end]:
            reading.signals.append(self._as_read(signal))
        cursor.newest = end
        cursor.backfilling = False
        reading.caught_up.add(self.repo)

    def _as_read(self, signal: Signal) -> Signal:
        """Returns a copy to store. A thread from before the replay comes with its labels, as in a first live run."""
        is_background = signal.at < self.background_until
        copy = signal.model_copy(update={"background": is_background})
        if is_background and (labels := self._undated_labels.get(signal.id)):
            copy.facts = signal.facts | {"labels": "\n".join(labels)}
        return copy

    def _load_signals(self) -> list[Signal]:
        signals = []
        for subfolder in _SUBFOLDERS:
            for path in sorted(self._root.glob(f"{subfolder}/*.json")):
                try:
                    signals += self._load_file(path, subfolder)
                except (NotUnicode, ValueError, TypeError, AttributeError, KeyError) as error:
                    cause = describe_errors(error) if isinstance(error, ValidationError) else error
                    self.notices.append(Notice("history", "warn", f"{path} was skipped: {cause}"))
        if not signals:
            first_cause = str(self.notices[0]) if self.notices else ""
            raise UsageError(f"No issue in {self._root} can be read", first_cause)
        return sorted(signals, key=lambda signal: signal.at)

    def _load_file(self, path: Path, subfolder: str) -> list[Signal]:
        """Returns one file's signals. The first file also gives the repository's name."""
        data = json.loads(decode(path.read_bytes(), path.name))
        match = _REPO_IN_URL.match(main_record(data).get("html_url") or "")
        if not self.repo:
            self.repo = match["repo"] if match else f"backup/{self._root.name}"
        if subfolder == "releases":
            return _release_signals(self.repo, data)
        if subfolder == "milestones":
            return _milestone_signals(self.repo, data)
        if subfolder == QUESTIONS_FOLDER:
            return question_signals(self.repo, data)
        thread = BackupThread.of(self.repo, data, is_pull=subfolder == "pulls")
        if is_by_some_six6(thread.item):
            return []
        self._undated_labels[item_subject(self.repo, thread.item.number)] = thread.undated_labels()
        return thread.signals()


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
