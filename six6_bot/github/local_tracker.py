"""The `Tracker` port of a local mind: Markdown files with front matter. The port says what each method does."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import frontmatter
import yaml
from pydantic import ValidationError

from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import ForgeError, Gone, Invalid
from six6_bot.protocol.forge import Comment, Issue, Label, Page, Post, User
from six6_bot.protocol.outbox import Action, Receipt, marker_in
from six6_bot.protocol.own_posts import OwnPosts
from six6_bot.protocol.ports import Access
from six6_bot.protocol.signals import LOCAL
from six6_bot.store.config_files import check_yaml_size
from six6_bot.store.disk import write_atomically
from six6_bot.store.encoding import NotUnicode, decode, encode

_BOT = "six6[bot]"
P = TypeVar("P", bound=Post)


class _CachedFolder(NamedTuple):
    file_stats: list[tuple[str, int, int, int]]
    posts: list[Any]


class LocalTracker:
    """`N.md` is an Issue, `comments/N.md` a comment, and `not-sent/N.md` what `--live` would have done on GitHub."""

    def __init__(self, folder: Path, now: datetime) -> None:
        self.folder = folder
        self.now = now
        self._comments_folder = folder / "comments"
        self._cached_files: dict[bytes, Any] = {}
        self._cached_folders: dict[Path, _CachedFolder] = {}

    # Reading

    def issues(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        return _updated_since(self._read_folder(Issue, self.folder), since)

    def comments(self, repo: str, since: datetime, page: str = "") -> Page[Comment]:
        return _updated_since(self._read_folder(Comment, self._comments_folder), since)

    def latest_comments(self, repo: str, page: str = "") -> Page[Comment]:
        return Page(self._read_folder(Comment, self._comments_folder)[::-1])

    def issue(self, repo: str, number: int) -> Issue:
        path = self._issue_path(number)
        if not path.exists():
            raise Gone(f"The local tracker has no Issue {number}", "`six6 status` lists the open questions.")
        return self._read_file(Issue, path)

    def access_of(self, repo: str, login: str) -> Access:
        return "write"  # Whoever can write the folder owns the mind.

    def is_self(self, user: User) -> bool:
        return user.login == _BOT

    def recall_own(self, posts: OwnPosts) -> None:
        return  # Here the bot has only ever had one name.

    def is_own(self, repo: str, post: Post) -> bool:
        return marker_in(post.body) is not None and self.is_self(post.user)

    def own_issue(self, repo: str, write_id: str, since: datetime, any_age_label: str = "") -> Issue | None:
        return self._first_own(self.issues(repo, since).items, write_id)

    def own_comment(self, repo: str, number: int, write_id: str, since: datetime) -> Comment | None:
        return self._first_own(self.comments(repo, since).items, write_id)

    def _first_own(self, posts: list[P], write_id: str) -> P | None:
        return next((post for post in posts if marker_in(post.body) == write_id and self.is_self(post.user)), None)

    # Writing

    def can_reach(self, repo: str) -> bool:
        return repo == LOCAL

    def keep_unsent(self, action: Action) -> Receipt:
        fields = action.model_dump(exclude_defaults=True, exclude={"body"})
        _write(_next_file(self.folder / "not-sent"), action.body, **fields, created_at=self.now)
        return Receipt(at=self.now, number=action.number, sent=False)

    def open_issue(self, repo: str, title: str, body: str, labels: list[str], assignees: list[str]) -> Issue:
        path = _next_file(self.folder)
        _write(
            path, body, title=title, labels=labels, assignees=assignees, state="open", author=_BOT, created_at=self.now
        )
        return self._read_file(Issue, path)

    def rewrite(self, repo: str, number: int, text: str) -> None:
        raise Invalid("A local mind has no status Issue", "Its brief is its README.md.")

    def add_comment(self, repo: str, number: int, body: str) -> Comment:
        return self._write_comment(number, body, _BOT)

    def comment(self, number: int, body: str, author: str) -> Receipt:
        """Adds a person's comment, as `six6 comment` does."""
        comment = self._write_comment(number, body, author)
        return Receipt(at=self.now, number=number, url=comment.html_url)

    def add_labels(self, repo: str, number: int, labels: list[str]) -> None:
        issue = self.issue(repo, number)
        self._edit(number, labels=[label.name for label in issue.labels] + issue.missing_labels(labels))

    def remove_label(self, repo: str, number: int, label: str) -> None:
        issue = self.issue(repo, number)
        self._edit(number, labels=[other.name for other in issue.labels if other.name != label])

    def add_assignees(self, repo: str, number: int, logins: list[str]) -> Issue:
        issue = self.issue(repo, number)
        self._edit(number, assignees=[user.login for user in issue.assignees] + logins)
        return self.issue(repo, number)

    def close(self, repo: str, number: int, reason: str, original: int = 0) -> None:
        self._edit(number, state="closed", state_reason=reason, closed_at=self.now)

    def reopen(self, repo: str, number: int) -> None:
        self._edit(number, state="open", state_reason="reopened", closed_at=None)

    # The files

    def _issue_path(self, number: int) -> Path:
        return self.folder / f"{number}.md"

    def _address(self, path: Path) -> str:
        """Returns the path relative to the mind, so that the state holds no path of this machine."""
        return path.relative_to(self.folder.parent).as_posix()

    def _write_comment(self, number: int, body: str, author: str) -> Comment:
        issue = self.issue(LOCAL, number)
        # A clock that was set back must not put the comment behind the cursor.
        earlier_times = [comment.updated_at for comment in self._read_folder(Comment, self._comments_folder)]
        created_at = max(self.now, issue.created_at, *earlier_times)
        path = _next_file(self._comments_folder)
        _write(path, body, issue=number, author=author, created_at=created_at)
        return self._read_file(Comment, path)

    def _edit(self, number: int, **changes: object) -> None:
        """Changes an Issue's front matter, and keeps whatever else a person has put there."""
        self.issue(LOCAL, number)  # Raises if the file is missing or damaged.
        path = self._issue_path(number)
        fields, body = frontmatter.parse(decode(path.read_bytes(), self._address(path)))
        _write(path, body, **{**fields, **changes, "updated_at": self.now})

    def _read_folder(self, post_type: type[P], folder: Path) -> list[P]:
        """Returns the posts in a folder. A replay asks at every step, so they are read again only after a change."""
        file_stats = _file_stats(folder)
        cached = self._cached_folders.get(folder)
        if cached is None or cached.file_stats != file_stats:
            cached = _CachedFolder(file_stats, [self._read_file(post_type, path) for path in _numbered_files(folder)])
            self._cached_folders[folder] = cached
        return list(cached.posts)

    def _read_file(self, post_type: type[P], path: Path) -> P:
        data = path.read_bytes()
        key = bytes(path) + data
        if key not in self._cached_files:
            try:
                self._cached_files[key] = post_type.model_validate(self._as_payload(path, decode(data)))
            except NotUnicode as error:
                raise ForgeError(f"{self._address(path)}:{error.line}: {error.cause}", error.remedy) from None
            except (yaml.YAMLError, ValueError, TypeError) as error:  # A date such as 30 February is a ValueError.
                cause = (
                    describe_errors(error) if isinstance(error, ValidationError) else "the front matter is not valid"
                )
                raise ForgeError(f"{self._address(path)}: {cause}", "Mend the file, or move it away.") from None
        post: P = self._cached_files[key]
        return post

    def _as_payload(self, path: Path, text: str) -> dict[str, object]:
        """Returns a file's content in the form in which GitHub sends an issue or a comment."""
        front_matter = text.removeprefix("---").partition("\n---")[0]
        check_yaml_size(front_matter, self._address(path))
        metadata, body = frontmatter.parse(text)
        fields: dict[str, Any] = dict(metadata)
        number = fields.get("issue", int(path.stem))
        return {
            "updated_at": fields.get("created_at"),
            **fields,
            "id": int(path.stem),
            "number": number,
            "issue_url": f"/{number}",
            "html_url": self._address(self._issue_path(number)),
            "body": body,
            "user": User(login=fields.get("author", "you")),
            "labels": [Label(name=name) for name in fields.get("labels") or []],
            "assignees": [User(login=login) for login in fields.get("assignees") or []],
        }


def _updated_since(posts: list[P], since: datetime) -> Page[P]:
    return Page(sorted((post for post in posts if post.updated_at >= since), key=lambda post: post.updated_at))


def _file_stats(folder: Path) -> list[tuple[str, int, int, int]]:
    """Returns a value that changes whenever a file in the folder does."""
    if not folder.is_dir():
        return []
    return [(file.name, file.inode(), file.stat().st_mtime_ns, file.stat().st_size) for file in os.scandir(folder)]


def _numbered_files(folder: Path) -> list[Path]:
    return sorted((path for path in folder.glob("*.md") if path.stem.isdecimal()), key=lambda path: int(path.stem))


def _next_file(folder: Path) -> Path:
    highest = max((int(path.stem) for path in _numbered_files(folder)), default=0)
    return folder / f"{highest + 1}.md"


def _write(path: Path, body: str, /, **fields: object) -> None:
    post = frontmatter.Post(body)
    for key, value in fields.items():
        post.metadata[key] = value.isoformat() if isinstance(value, datetime) else value
    write_atomically(path, encode(frontmatter.dumps(post, sort_keys=False, width=1000) + "\n"))
