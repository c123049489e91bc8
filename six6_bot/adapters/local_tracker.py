"""The tracker of a local mind: Markdown files with front matter."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import frontmatter
import yaml
from pydantic import ValidationError

from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import ForgeError, Gone, Invalid
from six6_bot.protocol.forge import Comment, Event, Issue, Label, Page, Post, User
from six6_bot.protocol.outbox import Action, Receipt, marker_in
from six6_bot.protocol.signals import LOCAL
from six6_bot.store.config_files import check_yaml_size
from six6_bot.store.disk import decode, encode, write_atomically

_BOT = "six6[bot]"
P = TypeVar("P", bound=Post)


class LocalTracker:
    """`N.md` is an Issue, `comments/N.md` a comment, and `not-sent/N.md` what `--live` would have done on GitHub."""

    def __init__(self, folder: Path, now: datetime) -> None:
        self.folder = folder
        self.now = now
        self._parsed: dict[bytes, Any] = {}
        self._listed: dict[Path, tuple[object, list[Any]]] = {}

    def issues(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        return _updated_since(self._all(Issue, self.folder), since)

    def comments(self, repo: str, since: datetime, page: str = "") -> Page[Comment]:
        return _updated_since(self._all(Comment, self.folder / "comments"), since)

    def latest_comments(self, repo: str, page: str = "") -> Page[Comment]:
        return Page(self._all(Comment, self.folder / "comments")[::-1])

    def events(self, repo: str, page: str = "") -> Page[Event]:
        return Page([])

    def can_write(self, repo: str, login: str) -> bool:
        """Whoever can write the folder owns the mind."""
        return True

    def is_self(self, user: User) -> bool:
        return user.login == _BOT

    def is_own(self, repo: str, body: str, author: User) -> bool:
        return marker_in(body) is not None and self.is_self(author)

    def rewrite(self, repo: str, number: int, text: str) -> None:
        raise Invalid("A local mind has no status Issue", "Its brief is its README.md.")

    def comment(self, number: int, body: str, author: str) -> Receipt:
        issue = self._issue(number)
        # A clock that was set back must not put the comment behind the cursor.
        earlier = [comment.updated_at for comment in self._all(Comment, self.folder / "comments")]
        at = max(self.now, issue.created_at, *earlier)
        _write(_next_file(self.folder / "comments"), body, issue=number, author=author, created_at=at)
        return Receipt(at=self.now, number=number, url=issue.html_url)

    def find(self, action: Action, write_id: str, since: datetime) -> Receipt | None:
        if action.repo != LOCAL:
            return None
        if action.verb not in ("open_issue", "comment"):
            return Receipt(at=self.now, number=action.number) if self._issue(action.number).shows(action) else None
        posts = self.issues(LOCAL, since) if action.verb == "open_issue" else self.comments(LOCAL, since)
        for post in posts.items:
            if marker_in(post.body) == write_id and self.is_self(post.user):
                return Receipt(at=post.created_at, number=post.number, url=post.html_url)
        return None

    def is_unclear(self, action: Action, since: datetime) -> bool:
        here = action.repo == LOCAL and action.verb != "open_issue"
        return here and self._issue(action.number).may_have_undone(action, since)

    def perform(self, action: Action) -> Receipt:
        if action.repo != LOCAL:
            fields = action.model_dump(exclude_defaults=True, exclude={"body"})
            _write(_next_file(self.folder / "not-sent"), action.body, **fields, created_at=self.now)
            return Receipt(at=self.now, number=action.number, sent=False)
        if action.verb == "comment":
            return self.comment(action.number, action.body, _BOT)
        if action.verb == "open_issue":
            path = _next_file(self.folder)
            fields = action.model_dump(include={"title", "labels", "assignees"})
            _write(path, action.body, **fields, state="open", author=_BOT, created_at=self.now)
            return Receipt(at=self.now, number=int(path.stem), url=self._address(path))
        self._change(action)
        return Receipt(at=self.now, number=action.number)

    def _change(self, action: Action) -> None:
        issue, path = self._issue(action.number), self.folder / f"{action.number}.md"
        labels = [label.name for label in issue.labels]
        changes: dict[str, dict[str, object]] = {
            "label": {"labels": [*labels, *issue.lacks(action)]},
            "unlabel": {"labels": [label for label in labels if label not in action.labels]},
            "assign": {"assignees": [*(user.login for user in issue.assignees), *action.assignees]},
            "close": {"state": "closed", "state_reason": action.reason, "closed_at": self.now},
            "reopen": {"state": "open", "state_reason": "reopened", "closed_at": None},
        }
        fields, body = frontmatter.parse(decode(path.read_bytes()))
        _write(path, body, **{**fields, **changes[action.verb], "updated_at": self.now})

    def _issue(self, number: int) -> Issue:
        path = self.folder / f"{number}.md"
        if not path.exists():
            raise Gone(f"The local tracker has no Issue {number}", "`six6 status` lists the open questions.")
        return self._read(Issue, path)

    def _all(self, shape: type[P], folder: Path) -> list[P]:
        """A replay asks at every step, so the files are read again only once one of them has changed."""
        stamps = [
            (e.name, e.inode(), e.stat().st_mtime_ns, e.stat().st_size)
            for e in (os.scandir(folder) if folder.is_dir() else ())
        ]
        if folder not in self._listed or self._listed[folder][0] != stamps:
            self._listed[folder] = stamps, [self._read(shape, path) for path in _numbered(folder)]
        return list(self._listed[folder][1])

    def _address(self, path: Path) -> str:
        """Relative to the mind, so that the state holds no path of this machine."""
        return path.relative_to(self.folder.parent).as_posix()

    def _read(self, shape: type[P], path: Path) -> P:
        data = path.read_bytes()
        key = bytes(path) + data
        if key not in self._parsed:
            try:
                self._parsed[key] = shape.model_validate(self._as_payload(path, decode(data)))
            except (yaml.YAMLError, ValidationError, TypeError) as error:
                cause = (
                    describe_errors(error) if isinstance(error, ValidationError) else "the front matter is not valid"
                )
                raise ForgeError(f"{self._address(path)}: {cause}", "Mend the file, or move it away.") from None
        post: P = self._parsed[key]
        return post

    def _as_payload(self, path: Path, text: str) -> dict[str, object]:
        check_yaml_size(text.removeprefix("---").partition("\n---")[0], self._address(path))
        metadata, body = frontmatter.parse(text)
        fields: dict[str, Any] = dict(metadata)
        number = fields.get("issue", int(path.stem))
        return {"updated_at": fields.get("created_at"), **fields} | {
            "id": int(path.stem),
            "number": number,
            "issue_url": f"/{number}",
            "html_url": self._address(self.folder / f"{number}.md"),
            "body": body,
            "user": User(login=fields.get("author", "you")),
            "labels": [Label(name=name) for name in fields.get("labels") or []],
            "assignees": [User(login=login) for login in fields.get("assignees") or []],
        }


def _updated_since(posts: list[P], since: datetime) -> Page[P]:
    return Page(sorted((post for post in posts if post.updated_at >= since), key=lambda post: post.updated_at))


def _numbered(folder: Path) -> list[Path]:
    return sorted((path for path in folder.glob("*.md") if path.stem.isdecimal()), key=lambda path: int(path.stem))


def _next_file(folder: Path) -> Path:
    return folder / f"{max((int(path.stem) for path in _numbered(folder)), default=0) + 1}.md"


def _write(path: Path, body: str, /, **fields: object) -> None:
    post = frontmatter.Post(body)
    post.metadata.update(
        {key: value.isoformat() if isinstance(value, datetime) else value for key, value in fields.items()}
    )
    write_atomically(path, encode(frontmatter.dumps(post, sort_keys=False, width=1000) + "\n"))
