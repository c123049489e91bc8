"""Fetches a thread with its posts whole, for a model that needs more than the stored excerpts. Nothing is stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, Gone
from six6_bot.protocol.forge import Post
from six6_bot.protocol.sync import ThreadKind
from six6_bot.threads import queries
from six6_bot.threads.batches import Batches, Part
from six6_bot.threads.queries import Node

_LISTS_OF_POSTS = ("firstComments", "comments", "reviews", "replies")


@dataclass(frozen=True)
class LiveThread:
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
    parts = [Part(kind, queries.whole(kind, number), weight=1) for kind in get_args(ThreadKind)]
    replies = [reply for batch in Batches(forge, repo, before_request=lambda: None).ask(parts) for _, reply in batch]
    node = next((reply.node for reply in replies if reply.outcome == "read"), None)
    if node is None and any(reply.outcome == "failed" for reply in replies):
        raise ForgeError(f"GitHub did not give {repo}#{number}")
    if node is None:
        raise Gone(f"{repo} has no thread {number} that can be read")
    by_url = {post["url"]: queries.read_post(post) for post in _posts_under(node)}
    state = "closed" if node["closed"] else "open"
    return LiveThread(
        title=node["title"],
        state="merged" if node.get("mergedAt") else state,
        opening=queries.read_post(node),
        posts=sorted((post for post in by_url.values() if post.body), key=lambda post: post.created_at),
        is_whole=all(map(_has_every_post, [node, *_posts_under(node)])),
    )


def _posts_under(node: Node) -> Iterator[Node]:
    for name in _LISTS_OF_POSTS:
        for post in queries.nodes(node.get(name)):
            if post.get("state") != "PENDING":
                yield post
                yield from _posts_under(post)


def _has_every_post(node: Node) -> bool:
    """Says whether as many posts came directly under this one as GitHub counts there."""
    listings = [node[name] for name in _LISTS_OF_POSTS if name in node]
    urls = {post["url"] for listing in listings for post in queries.nodes(listing)}
    return all(listings) and len(urls) >= sum(listing.get("totalCount", 0) for listing in listings)
