"""Chooses the pin, `OWNER/REPO@REF`, by which a workflow's `uses:` line names the bot."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from six6_bot.protocol.errors import UsageError
from six6_bot.store.branch.git import Git

_PIN = re.compile(r"[\w-]+/[\w.-]+@\w[\w./-]*", re.ASCII)
_SHORT_HASH = re.compile(r"(?i)[0-9a-f]{7,39}|(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{4,6}")
"""Below git's usual seven characters it must mix digits and letters, since "2026" and "beef" can be tags."""
_DATE_TAG = re.compile(r"20\d\d(?:0[1-9]|1[0-2])[0-3]\d\d{0,6}")
_REPOSITORY_URL = re.compile(r"(?:https://|ssh://|git@)[^/]+[:/](?P<repo>[\w-]+/[\w.-]+?)(?:\.git)?/?")
_RELEASE_TAG = re.compile(r"v\d+\.\d+\.\d+")
_RELEASED_WHEEL = re.compile(r"https://[^/]+/(?P<repo>[\w-]+/[\w.-]+)/releases/download/(?P<tag>[\w.]+)/[^/]+\.whl")


@dataclass(frozen=True)
class Pin:
    """A version of the bot on GitHub."""

    repo: str
    ref: str
    release: str = ""
    """The release's tag, if `ref` is the hash of one."""

    @property
    def uses(self) -> str:
        return f"{self.repo}@{self.ref}"

    @property
    def with_comment(self) -> str:
        """The value of `uses:`, with the release in a comment of the form that Dependabot keeps current."""
        return f"{self.uses} # {self.release}" if self.release else self.uses


@dataclass(frozen=True)
class _Source:
    """Where this copy was installed from. What is not known is empty."""

    repo: str = ""
    commit: str = ""
    release: str = ""
    clone: Git | None = None

    @property
    def pin(self) -> str:
        ref = self.commit or self.release
        return f"{self.repo}@{ref}" if self.repo and ref else ""


def choose_pin(requested: str, variables: Mapping[str, str]) -> Pin:
    """Returns the pin given with `--from`, or else that of this copy. Raises UsageError if Actions cannot use it."""
    source = _source_of_this_copy(variables)
    pin = requested.strip() or source.pin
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
        ref = _full_hash(ref.lower(), source)
    return Pin(repo, ref, release=source.release if ref == source.commit else "")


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


def _source_of_this_copy(variables: Mapping[str, str]) -> _Source:
    """Returns the repository and commit that this copy was installed from, as far as they are known.

    pip records the address and the commit of a git install, the address of a wheel, and the folder of a clone.
    """
    try:
        record = json.loads(metadata.distribution("six6-bot").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return _Source()
    url = record.get("url", "")
    if wheel := _RELEASED_WHEEL.fullmatch(url):
        return _Source(repo=wheel["repo"], release=wheel["tag"])
    commit = record.get("vcs_info", {}).get("commit_id")
    revision = record.get("vcs_info", {}).get("requested_revision", "")
    release = revision if _RELEASE_TAG.fullmatch(revision) else ""
    folder = Path(unquote(urlsplit(url).path))
    clone = None
    if url.startswith("file:") and (folder / ".git").exists():
        clone = Git(folder, variables)
        url = clone.ask("remote", "get-url", "origin") or ""
        commit = commit or clone.ask("rev-parse", "HEAD")
    match = _REPOSITORY_URL.fullmatch(url)
    return _Source(repo=match["repo"] if match else "", commit=commit or "", release=release, clone=clone)
