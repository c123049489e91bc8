"""A repository's files and commits, from the checkout if that is the repository's, and else from GitHub."""

import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain
from pathlib import Path

from six6_bot.github.forge import Forge
from six6_bot.protocol.addresses import may_follow
from six6_bot.protocol.errors import Gone, Invalid
from six6_bot.protocol.ports import Commit, Deadline, Diff, Download, Web
from six6_bot.sources.checkout import GitCheckout

LARGEST_FILE_BYTES = 2_000_000
TOO_LARGE_OR_BINARY = "That file is too large, or is not text"
_README_NAME = re.compile(r"(?i)readme(?:\.(?:md|markdown|rst|txt))?")
_LARGEST_ARCHIVE_BYTES = 50_000_000
_MOST_UNPACKED_BYTES = 400_000_000
_DOWNLOAD_SECONDS = 30


@dataclass(frozen=True)
class CheckoutCode:
    """The tracked files and the history of the checkout."""

    repo: str
    page: str
    """The repository's address on the web, if it has one."""
    checkout: GitCheckout

    def read(self, name: str) -> bytes | list[str] | None:
        """Returns a file's content or the names in a folder, or None if there is neither. "" is the top folder."""
        tracked = self.checkout.tracked()
        if name in tracked:
            return file_under(self.checkout.folder, name)
        prefix = f"{name}/" if name else ""
        inside = [file.removeprefix(prefix).partition("/") for file in tracked if file.startswith(prefix)]
        return [child + slash_if_folder for child, slash_if_folder, _ in inside] or None

    def readme(self) -> bytes | None:
        names = filter(_README_NAME.fullmatch, self.checkout.tracked())
        return next(filter(None, (file_under(self.checkout.folder, name) for name in names)), None)

    def every_file(self) -> Iterator[tuple[str, bytes]]:
        """Yields the name and the content of each file that is not too large."""
        for name in self.checkout.tracked():
            with suppress(Invalid):
                if (content := file_under(self.checkout.folder, name)) is not None:
                    yield name, content

    def diff(self, sha: str) -> Diff | None:
        return self.checkout.diff(sha)

    def commits(self, since: datetime) -> Iterator[Commit]:
        """Yields the commits since a time, newest first and without merges."""
        return reversed(self.checkout.commits(None, since))

    def tag(self, name: str) -> tuple[str, datetime] | None:
        """Returns the name and the time of a tag, or of the latest if the name is empty."""
        tags = [ref for ref in self.checkout.refs() if ref.is_tag and name in ("", ref.name)]
        return max(((tag.name, tag.at) for tag in tags), key=lambda tag: tag[1], default=None)


@dataclass
class GitHubCode:
    """The default branch of a repository on GitHub. `CheckoutCode` says what the methods do."""

    repo: str
    page: str
    forge: Forge
    web: Web
    deadline: Deadline

    def read(self, name: str) -> bytes | list[str] | None:
        try:
            content = self.forge.files.file_or_folder(self.repo, name)
        except Gone:
            return None
        # GitHub follows a link, which could lead to a file of secrets. Only its folder's listing shows that it is one.
        if isinstance(content, bytes) and name in self.forge.files.listing(
            self.repo, name.rpartition("/")[0], "symlink"
        ):
            return None
        return content

    def readme(self) -> bytes | None:
        return self.forge.files.readme(self.repo)

    def every_file(self) -> Iterator[tuple[str, bytes]]:
        """Unpacks GitHub's archive in memory, and raises `Invalid` where a large one stops.

        GitHub's own search would be less to download, but it lags, and has not indexed every repository.
        """
        packed = io.BytesIO(self._archive.body)
        with suppress(tarfile.TarError, EOFError, zlib.error), tarfile.open(fileobj=packed, mode="r|gz") as archive:
            for member in archive:
                if archive.offset > _MOST_UNPACKED_BYTES:
                    break
                if member.isfile() and member.size <= LARGEST_FILE_BYTES and (file := archive.extractfile(member)):
                    _top_folder, _, name = member.name.partition("/")
                    yield name, file.read()
            if self._archive.whole and archive.offset <= _MOST_UNPACKED_BYTES:
                return
        raise Invalid(f"Only a part of {self.repo} could be searched, since its archive is too large or broke off")

    @cached_property
    def _archive(self) -> Download:
        """The packed files. GitHub names the storage that holds them, which gets no token."""
        url = self.forge.files.archive_address(self.repo)
        seconds = min(_DOWNLOAD_SECONDS, self.deadline.left)
        return self.web.get(url, lambda hop: may_follow(hop, url), _LARGEST_ARCHIVE_BYTES, seconds)

    def diff(self, sha: str) -> Diff | None:
        return self.forge.diff(self.repo, sha)

    def commits(self, since: datetime) -> Iterator[Commit]:
        return chain.from_iterable(self.forge.files.commits(self.repo, since))

    def tag(self, name: str) -> tuple[str, datetime] | None:
        name = name or next((release.tag_name for release in self.forge.releases(self.repo)), "")
        at = self.forge.files.time_of(self.repo, name) if name else None
        return (name, at) if at else None


Code = CheckoutCode | GitHubCode


def existing_path(root: Path, name: str) -> Path | None:
    """Returns the file or folder under `root`, or None. A link is refused wherever it leads, at any step."""
    path = root.resolve() / name
    with suppress(OSError, RuntimeError):
        if path.resolve(strict=True) == path and (path.is_file() or path.is_dir()):
            return path
    return None


def file_under(root: Path, name: str) -> bytes | None:
    """Returns the content of a file that no link leads to, or None. Raises `Invalid` if it is too large."""
    path = existing_path(root, name)
    if path is None or not path.is_file():
        return None
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise Invalid(TOO_LARGE_OR_BINARY)
    return path.read_bytes()
