"""Writes an issue or pull request for a model to read: who said what, how it stands, and what is linked to it."""

from typing import NamedTuple

from six6_bot.protocol.signals import thread_subject
from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.world import World

_KIND_IN_WORDS = {"pull": "pull request", "discussion": "question"}
_MOST_LINKS = 3
_MOST_LABELS = 5


class Room(NamedTuple):
    """How much of a thread is shown: the characters of its body, its last so many posts, and the characters of each."""

    body: int
    posts: int
    post: int = 280


def thread_text(world: World, item: Thread, room: Room) -> str:
    """Returns the thread's opening on one line, and its latest posts indented below it."""
    posts = latest_posts(item, room.posts)
    lines = [opening_line(world, item, room.body)]
    lines += [f"  {post_line(item, post, room.post)}" for post in posts]
    return "\n".join(lines)


def opening_line(world: World, item: Thread, body_length: int) -> str:
    """Returns a line such as "(issue by ann, 2026-03-02; closed on 2026-03-04) The title | The body"."""
    opening = item.opened
    kind = _KIND_IN_WORDS.get(opening.kind, opening.kind)
    facts = [f"{kind} by {_author(item, opening)}, {opening.at:%Y-%m-%d}", _state(world, item), *_links(world, item)]
    if labels := item.labels[:_MOST_LABELS]:
        facts.append(f"labels {', '.join(labels)}")
    line = f"({'; '.join(facts)}) {item.title}"
    if body_length and opening.excerpt:
        line += f" | {shorten(opening.excerpt, body_length)}"
    return line


def latest_posts(item: Thread, most: int) -> list[Event]:
    """Returns the last posts that say something, oldest first. A review says its verdict, even with no text."""
    posts = [post for post in Exchange(item).posts if post.excerpt or post.state in ("approved", "changes_requested")]
    return posts[max(0, len(posts) - most) :]


def post_line(item: Thread, post: Event, length: int) -> str:
    """Returns a line such as "lead, a maintainer, 2026-03-03: Which version?"."""
    verdict = f", {post.state.replace('_', ' ')}" if post.kind == "review" else ""
    return f"{_author(item, post)}, {post.at:%Y-%m-%d}{verdict}: {shorten(post.excerpt, length)}"


def _author(item: Thread, signal: Event) -> str:
    if item.people.is_by_bot(signal):
        return f"{signal.actor}, a program"
    if item.people.is_by_maintainer(signal):
        return f"{signal.actor}, a maintainer"
    return signal.actor


def _state(world: World, item: Thread) -> str:
    closing = item.last_state
    if closing is None or not item.closed:
        return f"open, {whose_turn(item, world).why.words}"
    if item.is_merged:
        return f"merged on {closing.at:%Y-%m-%d}"
    reason = f" as {closing.state.replace('_', ' ')}" if closing.state else ""
    return f"closed{reason} on {closing.at:%Y-%m-%d}"


def _links(world: World, item: Thread) -> list[str]:
    """Returns a phrase for the thread's original, for each fix that it has, and for each issue that it fixes."""
    links = []
    if item.original:
        links.append(f"called a duplicate of {thread_subject(item.repo, item.original).removeprefix(world.project)}")
    for pull in world.pulls_naming_as_fixed(item)[-_MOST_LINKS:]:
        if pull.is_merged:
            links.append(f"fixed by {world.label(pull.opened)}")
        elif pull.is_open:
            links.append(f"a fix waits in {world.label(pull.opened)}")
    links += [f"fixes #{number}" for number in item.fixes[:_MOST_LINKS]]
    return links
