"""The `BulkApi` port on GitHub's GraphQL API. The port says what each method does."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from six6_bot.adapters import github_nodes as nodes
from six6_bot.adapters import github_queries as queries
from six6_bot.adapters.github_client import GitHubClient
from six6_bot.adapters.github_nodes import INCOMPLETE, Node
from six6_bot.protocol.errors import Forbidden, ForgeError, NoBulkAnswer
from six6_bot.protocol.forge import Page
from six6_bot.protocol.threads import DiscussionPage, DiscussionThread, Merge, PullState, ThreadKind, TimelineEntry

T = TypeVar("T")
_ABOUT_PERMISSION = re.compile(r"(?i)forbidden|not accessible|scopes")


@dataclass(frozen=True)
class _Reply:
    repository: Node = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    """Its errors, apart from those that say that a thread does not exist."""


class GitHubBulk:
    def __init__(self, client: GitHubClient, *, has_token: bool) -> None:
        self._client = client
        self.is_available = has_token

    def timelines(self, repo: str, kind: ThreadKind, numbers: list[int]) -> dict[int, list[TimelineEntry]]:
        query = queries.pull_timelines(numbers) if kind == "pull" else queries.issue_timelines(numbers)
        reply = self._ask(repo, query)
        if reply.faults:
            return {}  # A field that failed is null, as is one that is empty.
        return _each_readable(reply, numbers, nodes.timeline)

    def pulls(self, repo: str, numbers: list[int]) -> dict[int, PullState]:
        reply = self._ask(repo, queries.pull_states(numbers))
        name = reply.repository.get("nameWithOwner", repo)
        return _each_readable(reply, numbers, partial(nodes.pull_state, repo=name, has_checks=not reply.faults))

    def recent_merges(self, repo: str) -> list[Merge] | None:
        reply = self._ask(repo, queries.recent_merges())
        with suppress(*INCOMPLETE):
            return None if reply.faults else nodes.merges(reply.repository["pullRequests"])
        return None

    def discussions(self, repo: str, page: str, *, only_waiting: bool, also: list[int]) -> DiscussionPage:
        reply = self._ask(repo, queries.discussions(also, only_waiting=only_waiting), after=page or None)
        with _whole_or_error(reply):
            listing = reply.repository["discussions"]
            next_page = listing["pageInfo"]["endCursor"] if listing["pageInfo"]["hasNextPage"] else ""
            listed = Page([nodes.discussion(node) for node in listing["nodes"]], next_page)
            return DiscussionPage(listed, _each_or_none(reply, also, nodes.discussion))

    def discussion_threads(self, repo: str, numbers: list[int]) -> dict[int, DiscussionThread | None]:
        reply = self._ask(repo, queries.discussion_threads(numbers))
        with _whole_or_error(reply):
            return _each_or_none(reply, numbers, nodes.discussion_thread)

    def _ask(self, repo: str, query: str, **variables: str | None) -> _Reply:
        """Sends a query. GraphQL has a rate limit of its own, so not even that failure may stop the REST requests."""
        if not self.is_available:
            return _Reply()
        owner, _, name = repo.partition("/")
        try:
            data, errors = self._client.query(query, owner=owner, name=name, **variables)
        except ForgeError as error:
            self.is_available = False
            return _Reply(faults=[error.message])
        faults = [f"{error.get('type', '')} {error.get('message', '')}" for error in errors if _is_fault(error)]
        repository = data.get("repository")
        if not repository and not any(map(_ABOUT_PERMISSION.search, faults)):
            self.is_available = False
        return _Reply(repository or {}, faults)


def _is_fault(error: Node) -> bool:
    return error.get("type") != "NOT_FOUND" and not str(error.get("message")).startswith("Could not resolve to")


def _each_readable(reply: _Reply, numbers: list[int], read: Callable[[Node], T]) -> dict[int, T]:
    results = {}
    for number in numbers:
        with suppress(*INCOMPLETE):
            results[number] = read(reply.repository[queries.alias(number)])
    return results


def _each_or_none(reply: _Reply, numbers: list[int], read: Callable[[Node], T]) -> dict[int, T | None]:
    found = {number: reply.repository[queries.alias(number)] for number in numbers}
    return {number: read(node) if node else None for number, node in found.items()}


@contextmanager
def _whole_or_error(reply: _Reply) -> Iterator[None]:
    """Raises for a reply about Discussions that is not whole, since REST cannot make up for it."""
    if any(map(_ABOUT_PERMISSION.search, reply.faults)):
        raise Forbidden("The token may not read Discussions")
    unanswered = NoBulkAnswer("GitHub's GraphQL API did not answer")
    if reply.faults:
        raise unanswered
    try:
        yield
    except INCOMPLETE:
        raise unanswered from None
