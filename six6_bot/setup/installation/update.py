"""Works out how to bring an installed workflow up to date without losing what its owner has changed."""

import codecs
import difflib
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from six6_bot import __version__
from six6_bot.protocol.errors import UsageError
from six6_bot.setup.installation.files import TEMPLATES, workflow_text
from six6_bot.setup.installation.merge import Conflict, merge_workflow
from six6_bot.setup.installation.pin import Pin
from six6_bot.store.branch.git import Git
from six6_bot.store.config_files import check_yaml_size, read_config
from six6_bot.store.disk import write_atomically

_VERSION_LINE = re.compile(r"(?m)^# Written by six6-bot (?P<version>\d+\.\d+\.\d+)\..*\n")
_FIRST_RELEASE = "0.1.0"
"""Its workflow has no line that names the version."""
_START_ANEW = "Mend it, or delete it and run `six6 install` again."


@dataclass(frozen=True)
class FileChange:
    """A file's text, as it is and as it would be. Both have plain line breaks."""

    name: str
    before: str
    after: str

    @property
    def diff(self) -> str:
        before = self.before.splitlines()
        after = self.after.splitlines()
        return "\n".join(difflib.unified_diff(before, after, f"a/{self.name}", f"b/{self.name}", lineterm=""))


@dataclass(frozen=True)
class Update:
    """What would change in the workflows, and which of this version's changes are left for the owner."""

    root: Path
    changes: list[FileChange]
    conflicts: list[Conflict]

    def apply(self) -> None:
        """Writes the files, each with the line breaks and the byte order mark that it had."""
        for change in self.changes:
            path = self.root / change.name
            stored = path.read_bytes()
            text = change.after.replace("\n", "\r\n") if b"\r\n" in stored else change.after
            write_atomically(path, text.encode("utf-8-sig" if stored.startswith(codecs.BOM_UTF8) else "utf-8"))


def plan_update(git: Git, name: str, pin: Pin) -> Update:
    """Returns the update of the checkout's workflow `name`, or raises UsageError if that file is not one to update.

    Other workflows that use the bot get the new pin too, since all that share a state must run one version.
    """
    root = git.folder
    text = _read_workflow(root, name)
    old_pin = _pin_in(text, name)
    released = f"released/{_version_of(text, name)}.yml"
    old = _with_version_line(workflow_text(pin, released if (TEMPLATES / released).exists() else "workflow.yml"), pin)
    edited = _with_version_line(_with_pin(text, old_pin, pin), pin)
    merged, conflicts = merge_workflow(git, name, old=old, new=workflow_text(pin), edited=edited)
    changes = [FileChange(name, text, merged if text.endswith("\n") else merged.removesuffix("\n"))]
    for path in sorted(set((root / name).parent.glob("*.y*ml")) - {root / name}):
        other_name = path.relative_to(root).as_posix()
        with suppress(UsageError):
            other_text = _read_workflow(root, other_name)
            changes.append(FileChange(other_name, other_text, _with_pin(other_text, old_pin, pin)))
    real_changes = [change for change in changes if change.before != change.after]
    return Update(root, real_changes, conflicts)


def _read_workflow(root: Path, name: str) -> str:
    path = root / name
    if path.is_symlink() or not path.is_file():
        raise UsageError(f"{name} is not a plain file", "Delete it, and run `six6 install` again.")
    return read_config(path, name).replace("\r\n", "\n")


def _pin_in(text: str, name: str) -> str:
    """Returns the `uses:` value of the bot's step."""
    try:
        check_yaml_size(text, name)
        workflow = yaml.load(text, Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        raise UsageError(f"{name} is not valid YAML", _START_ANEW) from None
    if text.lstrip().startswith("{"):
        raise UsageError(f"{name} is written as JSON", _START_ANEW)
    for step in _steps(workflow):
        uses = str(step.get("uses", ""))
        if "@" in uses and (step.get("id") == "six6" or "six6" in uses.partition("@")[0].lower()):
            return uses
    raise UsageError(f"{name} has no step that uses six6-bot", _START_ANEW)


def _steps(workflow: Any) -> list[dict[str, Any]]:
    """Returns the steps of every job, or none if the file does not have a workflow's form."""
    try:
        return [dict(step) for job in workflow["jobs"].values() for step in job.get("steps", [])]
    except (AttributeError, KeyError, TypeError, ValueError):
        return []


def _version_of(text: str, name: str) -> str:
    """Returns the version of six6-bot that wrote the workflow, or that last updated it."""
    line = _VERSION_LINE.search(text)
    version = line["version"] if line else _FIRST_RELEASE
    if _as_numbers(version) > _as_numbers(__version__):
        message = f"{name} is from six6-bot {version}, and this is the older {__version__}"
        raise UsageError(message, "Upgrade this copy first: uv tool upgrade six6-bot")
    return version


def _as_numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _with_pin(text: str, old_pin: str, pin: Pin) -> str:
    """Moves each use of the bot to the pin. A comment that names the old version goes, and any other stays."""
    old_repo = re.escape(old_pin.partition("@")[0])
    uses = re.compile(rf"""(?im)^(?P<key>[ -]*uses: +)["']?(?P<value>{old_repo}@[\w./-]+)["']?(?: +# v\d[\d.]*\b)?""")
    return uses.sub(lambda line: line[0] if line["value"] == pin.uses else line["key"] + pin.with_comment, text)


def _with_version_line(text: str, pin: Pin) -> str:
    """Names this version in the text. The next update then offers nothing again that the owner has since undone."""
    [line] = [match[0] for match in _VERSION_LINE.finditer(workflow_text(pin))]
    if _VERSION_LINE.search(text):
        return _VERSION_LINE.sub(line, text)
    return line + text
