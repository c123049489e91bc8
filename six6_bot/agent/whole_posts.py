"""Writes a thread, or its end, for a model that must judge it, with the posts whole. The state has only excerpts."""

import textwrap
from typing import NamedTuple

from six6_bot.agent.thread_text import KIND_IN_WORDS, both_ends
from six6_bot.agent.tools.tool import ToolContext
from six6_bot.protocol.errors import Six6Error
from six6_bot.text.excerpt import readable, shorten
from six6_bot.text.inert import outside_text
from six6_bot.threads.event import Event
from six6_bot.threads.live import fetch_thread
from six6_bot.threads.readings import moves_on
from six6_bot.threads.thread import Thread

_LONGEST_POST = 3000
"""A longer post is mostly a log. It keeps its beginning and its end."""


class Move(NamedTuple):
    """An opening, a post or a step, with as much of its text as a model is shown."""

    event: Event
    text: str

    def as_text(self) -> str:
        """Returns who did what and when. The text is indented, so that none of it can pass for another's post."""
        event = self.event
        what = f"{event.kind} {event.state}".replace("_", " ").strip() if event.key else "opened it"
        heading = f"{event.at:%Y-%m-%d} {event.actor} ({', '.join(roles_of(event)) or 'no maintainer'}), {what}"
        return "\n".join([heading, *filter(str.strip, textwrap.indent(self.text, "   ").splitlines())])


def last_exchange(context: ToolContext, thread: Thread, *, opening: int, posts: int) -> str:
    """Returns a heading, so many characters of the opening, so many of the last posts, and the steps among those.

    An opening that nobody has answered is the last word, so all that is stored of it is shown.
    """
    events = _since_last(thread, posts)
    is_answered = any(event.has_text for event in events)
    texts = _whole_texts(context, thread) if is_answered else {}
    start = shorten(thread.opened.excerpt, opening) if is_answered else thread.opened.excerpt
    return exchange_text(thread, [_move(thread.opened, start), *(_whole(event, texts) for event in events)])


def long_exchange(context: ToolContext, thread: Thread, *, posts: int, earlier: int) -> list[Move]:
    """Returns the opening and so many last posts whole, so many earlier ones as excerpts, and the steps among them.

    The opening's excerpt would not do: it has no tick boxes, which tell what is still to be done.
    """
    texts = _whole_texts(context, thread)
    last = _since_last(thread, posts)
    before = [_move(event, event.excerpt) for event in _since_last(thread, posts + earlier) if event not in last]
    return [_whole(thread.opened, texts), *before, *(_whole(event, texts) for event in last)]


def exchange_text(thread: Thread, moves: list[Move]) -> str:
    """Returns a heading and the moves, and says how many posts are left out."""
    state = "closed" if thread.closed else "open"
    lines = [f"({state} {KIND_IN_WORDS[thread.kind]}) {thread.title}", *map(Move.as_text, moves)]
    posts = sum(event.has_text for event in _after_opening(thread))
    if left_out := posts - sum(move.event.has_text for move in moves[1:]):
        lines.insert(2, f"({left_out} earlier posts are left out)")
    return "\n ".join(dict.fromkeys(lines))  # A day's pushes all read the same.


def roles_of(event: Event) -> list[str]:
    """Returns what gives somebody a say on a thread. A bystander has nothing."""
    roles = []
    if event.actor in ("", event.thread.opened.actor):
        roles.append("the author")
    if event.thread.people.is_by_maintainer(event):
        roles.append("a maintainer")
    return roles


def _after_opening(thread: Thread) -> list[Event]:
    return [event for event in moves_on(thread)[1:] if event.excerpt or event.state != "commented"]


def _since_last(thread: Thread, posts: int) -> list[Event]:
    """Returns so many of the last posts, and the steps among them."""
    events = _after_opening(thread)
    written = [event for event in events if event.has_text]
    return events[events.index(written[-posts]) :] if len(written) > posts else events


def _whole_texts(context: ToolContext, thread: Thread) -> dict[str, str]:
    """Returns the posts' texts by their anchors, or nothing if they cannot be had. The opening's anchor is empty."""
    if context.backends.backed_up_posts:
        return context.backends.backed_up_posts(thread)
    try:
        live = fetch_thread(context.forge_for(thread.repo), thread.repo, thread.number)
    except Six6Error:
        return {}
    return {post.html_url.partition("#")[2]: post.body for post in [*live.posts, live.opening]}


def _whole(event: Event, texts: dict[str, str]) -> Move:
    """A step has no anchor, and must not be given the text of the opening, which has none either."""
    is_a_post = event.anchor or not event.key
    return _move(event, texts.get(event.anchor, event.excerpt) if is_a_post else event.excerpt)


def _move(event: Event, text: str) -> Move:
    return Move(event, both_ends(outside_text(readable(text)).strip(), _LONGEST_POST))
