"""Fetches one thread as it is now: to check an answer, or for a model that needs its posts whole. Nothing is stored."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, Gone
from six6_bot.protocol.forge import Post
from six6_bot.protocol.signals import Trust
from six6_bot.protocol.sync import ThreadKind
from six6_bot.threads import queries
from six6_bot.threads.batches import Batches, Part
from six6_bot.threads.queries import Node
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import Timeline, apparent_trust


class LiveThread(NamedTuple):
    """A thread as it is on GitHub now. Its texts are not masked, and the bot's own posts are among them."""

    title: str
    state: str
    """`open`, `closed` or `merged`."""
    opening: Post
    posts: list[Post]
    """The comments, reviews and replies, oldest first. Of a very long thread, the first and the last ones."""
    is_whole: bool


def fetch_thread(forge: Forge, repo: str, number: int) -> LiveThread:
    """Returns the issue, pull request or discussion with this number, in one request. Raises `Gone` if none has it."""
    _, node = _fetch(Batches(forge, repo), number, get_args(ThreadKind))
    posts = [queries.read_post(post) for post in queries.posts_under(node) if post["body"]]
    state = "closed" if node["closed"] else "open"
    return LiveThread(
        title=node["title"],
        state="merged" if node.get("mergedAt") else state,
        opening=queries.read_post(node),
        posts=sorted(posts, key=lambda post: post.created_at),
        is_whole=queries.coverage_of(node) == "whole",
    )


def read_now(forge: Forge, repo: str, number: int, stored: Thread | None) -> Thread:
    """Returns an issue or pull request as a run would read it. Raises `Gone`, or `ForgeError` if posts are missing."""

    def trust_of(post: Post) -> Trust:
        return "bot" if forge.is_own(repo, post) else apparent_trust(post)

    batches = Batches(forge, repo)
    kind, node = _fetch(batches, number, [stored.kind] if stored else ["issue", "pull"])
    opening = queries.read_post(node)
    timeline = Timeline(repo=repo, number=number, kind=kind, opening=opening, trust_of=trust_of, earlier=stored)
    thread = queries.read_thread(timeline, node, batches.full_name)
    if not thread.is_read:
        raise ForgeError(f"GitHub did not give the posts of {repo}#{number}")
    return thread


def _fetch(batches: Batches, number: int, kinds: Iterable[ThreadKind]) -> tuple[ThreadKind, Node]:
    parts = [Part(kind, queries.whole(kind, number), weight=1) for kind in kinds]
    replies = {kind: reply for batch in batches.ask(parts) for kind, reply in batch}
    for kind, reply in replies.items():
        if reply.outcome == "read":
            return kind, reply.node
    outcomes = {reply.outcome for reply in replies.values()}
    if "failed" in outcomes or "gone" not in outcomes:
        raise ForgeError(f"GitHub did not give {batches.repo}#{number}")
    raise Gone(f"{batches.repo} has no thread {number} that can be read")
