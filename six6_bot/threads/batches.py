"""Asks GraphQL for many things in one request, and tells what became of each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, RateLimited, Refused
from six6_bot.threads import queries
from six6_bot.threads.queries import Node

T = TypeVar("T")

MOST_WEIGHT = 250
"""The most that a request's parts may weigh. A weight is our guess at the work: GitHub gives up after ten seconds."""
_POINTS_LEFT_FOR_OTHERS = 200
_MOST_FAILURES = 5
_TOO_FEW_POINTS = ("GitHub's hourly limit for reading threads is nearly used up", "A later run goes on.")


class OutOfPoints(ForgeError):
    """GraphQL's rate limit, which counts points, is near. It is apart from REST's, so the other requests go on."""


@dataclass(frozen=True)
class Part(Generic[T]):
    """One field of the repository to ask for, on behalf of `about`."""

    about: T
    field: str
    weight: int


@dataclass
class Reply:
    outcome: Literal["read", "gone", "refused", "failed"]
    node: Node = field(default_factory=dict)
    unseen: list[str] = field(default_factory=list)
    """The fields within it that GitHub would not give."""


@dataclass
class Batches:
    """The queries of one run about one repository. `before_request` counts each, and raises if it must not be made."""

    forge: Forge
    repo: str
    before_request: Callable[[], None] = lambda: None
    room: int = MOST_WEIGHT
    """The weight of the next request. It is halved after a time-out."""
    full_name: str = ""
    """The repository as GitHub spells it."""
    _points_left: int | None = None
    _failures: int = 0
    _left_out: set[str] = field(default_factory=set)

    def ask(self, parts: Sequence[Part[T]]) -> Iterator[list[tuple[T, Reply]]]:
        """Yields the replies of each request. A part has failed if it timed out in a request of its own."""
        left = list(parts)
        while left:
            batch = self.what_fits(left)
            replies = self._send(batch)
            if replies is None and len(batch) > 1:
                self.room = sum(part.weight for part in batch) // 2
                continue
            del left[: len(batch)]
            yield [(part.about, reply) for part, reply in zip(batch, replies or [Reply("failed")], strict=True)]
            if replies is None:
                self._note_failure()

    def what_fits(self, parts: Sequence[Part[T]]) -> list[Part[T]]:
        """Returns as many of the first parts as one request has room for, and at least one."""
        batch: list[Part[T]] = []
        weight = 0
        for part in parts:
            weight += part.weight
            if batch and weight > self.room:
                break
            batch.append(part)
        return batch

    def _note_failure(self) -> None:
        self._failures += 1
        self.room = MOST_WEIGHT // 2  # The slow part has been found, so the others can go in larger requests again.
        if self._failures == _MOST_FAILURES:
            raise ForgeError(
                "GitHub's GraphQL API keeps timing out, so threads are unread", "The next run tries again."
            )

    def _send(self, batch: list[Part[T]]) -> list[Reply] | None:
        """Returns a reply for each part, or None if the request as a whole gave nothing."""
        if self._points_left is not None and self._points_left <= _POINTS_LEFT_FOR_OTHERS:
            raise OutOfPoints(*_TOO_FEW_POINTS)
        self.before_request()
        try:
            data, errors = self.forge.query(self.repo, self._query_for(batch))
        except RateLimited:
            raise OutOfPoints(*_TOO_FEW_POINTS) from None
        except Refused as error:
            raise ForgeError(f"Threads cannot be read through GraphQL: {error.message}", error.remedy) from None
        except ForgeError:
            return None
        if any(error.get("type") in ("RATE_LIMITED", "RATE_LIMIT") for error in errors):
            raise OutOfPoints(*_TOO_FEW_POINTS)
        self._points_left = (data.get("rateLimit") or {}).get("remaining")
        repository = data.get("repository")
        if any(error.get("type") == "RESOURCE_LIMITS_EXCEEDED" for error in errors):
            return None  # What did come has gaps. Less must be asked for, as after a time-out.
        if not repository and (refused := _optional_parts_in(errors) - self._left_out):
            self._left_out |= refused
            return self._send(batch)
        if not repository:
            return self._without_refused_parts(batch, errors)
        self.full_name = repository["nameWithOwner"]
        return [_reply_for(f"part{index}", repository, errors) for index in range(len(batch))]

    def _without_refused_parts(self, batch: list[Part[T]], errors: list[dict[str, Any]]) -> list[Reply] | None:
        """Asks again without the refused parts. A non-null field that fails makes the whole reply null."""
        errors = [error for error in errors if len(error.get("path") or []) <= 2]  # The others cost only a field.
        replies = [_reply_for(f"part{index}", {}, errors) for index in range(len(batch))]
        others = [part for part, reply in zip(batch, replies, strict=True) if reply.outcome != "refused"]
        if len(others) == len(batch):
            is_all_refused = any(_is_refusal(error) and len(error.get("path") or []) < 2 for error in errors)
            return [Reply("refused")] if is_all_refused and len(batch) == 1 else None
        their_replies = self._send(others) if others else []
        if their_replies is None:
            return None
        return [reply if reply.outcome == "refused" else their_replies.pop(0) for reply in replies]

    def _query_for(self, batch: list[Part[T]]) -> str:
        fields = " ".join(f"part{index}: {part.field}" for index, part in enumerate(batch))
        repository = f"repository(owner: $owner, name: $name) {{ nameWithOwner {fields} }}"
        definitions = queries.fragments(without=self._left_out)
        used = " ".join(definition for name, definition in definitions.items() if f"...{name} " in fields)
        return f"query Threads($owner: String!, $name: String!) {{ rateLimit {{ remaining }} {repository} }} {used}"


def _reply_for(alias: str, repository: Node, errors: list[dict[str, Any]]) -> Reply:
    """Judges each error by its path, so that it costs only the field that it is about."""
    own = [error for error in errors if (error.get("path") or [])[1:2] == [alias]]
    if node := repository.get(alias):
        # The base branch's checks only excuse the head's, which are refused along with them.
        unseen = {_field_of(error["path"]) for error in own if "baseRef" not in error["path"]}
        if queries.has_unnamed_team(node):
            unseen.add("requestedReviewer")
        return Reply("read", node, sorted(unseen))
    if any(map(_is_refusal, own)):
        return Reply("refused")
    is_gone = any(error.get("type") == "NOT_FOUND" and len(error["path"]) == 2 for error in own)
    return Reply("gone" if is_gone else "failed")


def _field_of(path: list[str | int]) -> str:
    """Returns the name by which people would know the field at this path."""
    known = [name for name in ("checkSuite", "contexts", "statusCheckRollup", "requestedReviewer") if name in path]
    return known[0] if known else str(path[2:3] and path[2])


def _is_refusal(error: dict[str, Any]) -> bool:
    return error.get("type") in ("FORBIDDEN", "INSUFFICIENT_SCOPES") or "not accessible" in str(error.get("message"))


def _optional_parts_in(errors: list[dict[str, Any]]) -> set[str]:
    messages = " ".join(str(error.get("message")) for error in errors).lower()
    return {part for part, names in queries.OPTIONAL_PARTS.items() if any(name in messages for name in names)}
