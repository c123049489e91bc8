"""Writes an issue or pull request for a model to read: who said what, how it stands, and what is linked to it."""

from typing import NamedTuple

from six6_bot.protocol.signals import thread_subject
from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.world import World

KIND_IN_WORDS = {"issue": "issue", "pull": "pull request", "discussion": "question"}
_MOST_LINKS = 3
_MOST_LABELS = 5


class Room(NamedTuple):
    """How much of a thread is shown: the characters of its body, its last so many posts, and the characters of each."""

    body: int
    posts: int
    post: int = 280


def thread_text(world: World, thread: Thread, room: Room) -> str:
    """Returns the thread's opening on one line, and its latest posts indented below it."""
    posts = latest_posts(thread, room.posts)
    lines = [opening_line(world, thread, room.body)]
    lines += [f"  {post_line(thread, post, room.post)}" for post in posts]
    return "\n".join(lines)


def opening_line(world: World, thread: Thread, body_length: int) -> str:
    """Returns a line such as "(issue by ann, 2026-03-02; closed on 2026-03-04) The title | The body"."""
    opening = thread.opened
    kind = KIND_IN_WORDS[thread.kind]
    facts = [
        f"{kind} by {_author(thread, opening)}, {opening.at:%Y-%m-%d}",
        _state(world, thread),
        *_links(world, thread),
    ]
    if labels := thread.labels[:_MOST_LABELS]:
        facts.append(f"labels {', '.join(labels)}")
    line = f"({'; '.join(facts)}) {thread.title}"
    if body_length and opening.excerpt:
        line += f" | {shorten(opening.excerpt, body_length)}"
    return line


def latest_posts(thread: Thread, most: int) -> list[Event]:
    """Returns the last posts that say something, oldest first. A review says its verdict, even with no text."""
    posts = [post for post in Exchange(thread).posts if post.excerpt or post.state in ("approved", "changes_requested")]
    return posts[max(0, len(posts) - most) :]


def post_line(thread: Thread, post: Event, length: int) -> str:
    """Returns a line such as "lead, a maintainer, 2026-03-03: Which version?"."""
    verdict = f", {post.state.replace('_', ' ')}" if post.kind == "review" else ""
    return f"{_author(thread, post)}, {post.at:%Y-%m-%d}{verdict}: {shorten(post.excerpt, length)}"


def both_ends(text: str, length: int) -> str:
    """Returns the text, or so many characters of its beginning and its end."""
    return text if len(text) <= length else f"{text[: length // 2]} […] {text[-length // 2 :]}"


def _author(thread: Thread, post: Event) -> str:
    if thread.people.is_by_bot(post):
        return f"{post.actor}, a program"
    if thread.people.is_by_maintainer(post):
        return f"{post.actor}, a maintainer"
    return post.actor


def _state(world: World, thread: Thread) -> str:
    closing = thread.last_state
    if closing is None or not thread.closed:
        return f"open, {whose_turn(thread, world).why.words}"
    if thread.is_merged:
        return f"merged on {closing.at:%Y-%m-%d}"
    reason = f" as {closing.state.replace('_', ' ')}" if closing.state else ""
    return f"closed{reason} on {closing.at:%Y-%m-%d}"


def _links(world: World, thread: Thread) -> list[str]:
    """Returns a phrase for the thread's original, for each fix that it has, and for each issue that it fixes."""
    links = []
    if thread.original:
        links.append(
            f"called a duplicate of {thread_subject(thread.repo, thread.original).removeprefix(world.project)}"
        )
    for pull in world.pulls_naming_as_fixed(thread)[-_MOST_LINKS:]:
        if pull.is_merged:
            links.append(f"fixed by {world.label(pull.opened)}")
        elif pull.is_open:
            links.append(f"a fix waits in {world.label(pull.opened)}")
    links += [f"fixes #{number}" for number in thread.fixes[:_MOST_LINKS]]
    return links
