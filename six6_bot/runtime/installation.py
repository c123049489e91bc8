"""Adds the bot's workflow and settings to a repository.

The workflow names the bot by a pin, `OWNER/REPO@REF`, which is the value of its `uses:` line.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

from six6_bot.protocol.errors import UsageError
from six6_bot.store.disk import write_atomically
from six6_bot.store.settings_file import SETTINGS_FILE

_WORKFLOW_FILE = ".github/workflows/six6.yml"
_TEMPLATES = Path(__file__).parents[1] / "templates" / "install"
_PIN = re.compile(r"[\w-]+/[\w.-]+@\w[\w./-]*", re.ASCII)
_SHORT_HASH = re.compile(r"(?i)[0-9a-f]{7,39}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{4,6}")
"""Below git's usual seven characters it must mix digits and letters, since "2026" and "beef" can be tags."""
_DATE_TAG = re.compile(r"20\d\d(?:0[1-9]|1[0-2])[0-3]\d\d{0,6}")
_REPOSITORY_URL = re.compile(r"(?:https://|ssh://|git@)[^/]+[:/](?P<repo>[\w-]+/[\w.-]+?)(?:\.git)?/?")


class GitReader(Protocol):
    """Git in one folder."""

    def ask(self, *arguments: str) -> str | None:
        """Returns a command's output, or None if it fails."""


@dataclass(frozen=True)
class InstalledFile:
    """What became of one of the bot's files."""

    name: str
    text: str
    was_written: bool
    needs_new_pin: bool = False
    """Whether it is a workflow that was there already and does not use the pin."""


@dataclass(frozen=True)
class _Source:
    """Where this copy was installed from. What is not known is empty."""

    repo: str = ""
    commit: str = ""
    clone: GitReader | None = None

    @property
    def pin(self) -> str:
        return f"{self.repo}@{self.commit}" if self.repo and self.commit else ""


def choose_pin(requested: str, open_git: Callable[[Path], GitReader]) -> str:
    """Returns the pin given with `--from`, or else that of this copy. Raises UsageError if Actions cannot use it."""
    pin = requested.strip() or _source_of_this_copy(open_git).pin
    if not _PIN.fullmatch(pin):
        remedy = "Say where Actions can get six6-bot, as in: six6 install --from owner/six6-bot@COMMIT"
        if requested:
            raise UsageError(f"--from: {requested!r} is not a place on GitHub", remedy)
        raise UsageError("This copy did not come from GitHub", remedy)
    if pin.endswith(("@COMMIT", "@REF")):
        remedy = "Put in the owner of your six6-bot, and a commit's hash."
        raise UsageError(f"--from: {pin} is only the example", remedy)
    repo, _, ref = pin.partition("@")
    if _SHORT_HASH.fullmatch(ref) and not _DATE_TAG.fullmatch(ref):
        return f"{repo}@{_full_hash(ref.lower(), _source_of_this_copy(open_git))}"
    return pin


def _full_hash(short_hash: str, source: _Source) -> str:
    """Returns the whole of a short hash, which Actions refuses. Raises UsageError if this copy does not know it."""
    if source.commit.startswith(short_hash):
        return source.commit
    if source.clone and (commit := source.clone.ask("rev-parse", "--verify", "--quiet", f"{short_hash}^{{commit}}")):
        return commit
    raise UsageError(
        f"--from: {short_hash} is a short hash, which Actions refuses",
        f"Give a tag, or the full 40-character hash: `git rev-parse {short_hash}` prints it in a clone of six6-bot.",
    )


def install_files(root: Path, pin: str) -> Iterator[InstalledFile]:
    """Writes each of the bot's files that the checkout lacks, and yields what became of each."""
    workflow = (_TEMPLATES / "workflow.yml").read_text(encoding="utf-8").replace("OWNER/six6-bot@COMMIT", pin)
    settings = (_TEMPLATES / "settings.yml").read_text(encoding="utf-8")
    for name, text in {_WORKFLOW_FILE: workflow, SETTINGS_FILE: settings}.items():
        path = root / name
        if _is_taken(path):
            needs_new_pin = name == _WORKFLOW_FILE and not _uses_pin(path, pin)
            yield InstalledFile(name, text, was_written=False, needs_new_pin=needs_new_pin)
        else:
            write_atomically(path, text.encode())
            yield InstalledFile(name, text, was_written=True)


def _is_taken(path: Path) -> bool:
    """Returns whether the file is there with either of YAML's endings, if only as a broken link."""
    return any(spelling.exists() or spelling.is_symlink() for spelling in (path, path.with_suffix(".yaml")))


def _uses_pin(workflow: Path, pin: str) -> bool:
    return workflow.is_file() and pin.encode() in workflow.read_bytes().split()


def _source_of_this_copy(open_git: Callable[[Path], GitReader]) -> _Source:
    """Returns the repository and commit that this copy was installed from, as far as they are known.

    pip records the address and the commit of a git install, and the folder of an install from a clone.
    """
    try:
        record = json.loads(metadata.distribution("six6-bot").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return _Source()
    url = record.get("url", "")
    commit = record.get("vcs_info", {}).get("commit_id")
    folder = Path(unquote(urlsplit(url).path))
    clone = None
    if url.startswith("file:") and (folder / ".git").exists():
        clone = open_git(folder)
        url = clone.ask("remote", "get-url", "origin") or ""
        commit = commit or clone.ask("rev-parse", "HEAD")
    match = _REPOSITORY_URL.fullmatch(url)
    return _Source(repo=match["repo"] if match else "", commit=commit or "", clone=clone)
