"""Writes the end of a thread for a model that must judge it, with the posts whole. The state has only excerpts."""

import textwrap

from six6_bot.agent.thread_text import KIND_IN_WORDS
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


def last_exchange(context: ToolContext, thread: Thread, *, opening: int, posts: int) -> str:
    """Returns a heading, so many characters of the opening, so many of the last posts, and the steps among those.

    An opening that nobody has answered is the last word, so all that is stored of it is shown.
    """
    moves = [move for move in moves_on(thread)[1:] if move.excerpt or move.state != "commented"]
    written = [move for move in moves if move.has_text]
    left_out = written[:-posts]
    if left_out:
        moves = moves[moves.index(written[-posts]) :]
    texts = _whole_texts(context, thread) if any(move.has_more or "…" in move.excerpt for move in moves) else {}
    state = "closed" if thread.closed else "open"
    lines = [f"({state} {KIND_IN_WORDS[thread.kind]}) {thread.title}"]
    lines.append(_move(thread.opened, shorten(thread.opened.excerpt, opening) if written else thread.opened.excerpt))
    if left_out:
        lines.append(f"({len(left_out)} earlier posts are left out)")
    lines += [_move(move, texts.get(move.anchor, move.excerpt) if move.anchor else move.excerpt) for move in moves]
    return "\n ".join(dict.fromkeys(lines))  # A day's pushes all read the same.


def _whole_texts(context: ToolContext, thread: Thread) -> dict[str, str]:
    """Returns the posts' texts by their anchors, or nothing if they cannot be had."""
    if context.backends.backed_up_posts:
        return context.backends.backed_up_posts(thread)
    try:
        live = fetch_thread(context.forge_for(thread.repo), thread.repo, thread.number)
    except Six6Error:
        return {}
    return {post.html_url.partition("#")[2]: post.body for post in live.posts}


def _move(move: Event, text: str) -> str:
    """Returns who did what and when. The text is indented below, so that it cannot pass for another's post."""
    thread = move.thread
    roles = []
    if move.actor in ("", thread.opened.actor):
        roles.append("the author")
    if thread.people.is_by_maintainer(move):
        roles.append("a maintainer")
    what = f"{move.kind} {move.state}".replace("_", " ").strip() if move.key else "opened it"
    text = outside_text(readable(text)).strip()
    if len(text) > _LONGEST_POST:
        text = f"{text[: _LONGEST_POST // 2]} […] {text[-_LONGEST_POST // 2 :]}"
    heading = f"{move.at:%Y-%m-%d} {move.actor} ({', '.join(roles) or 'no maintainer'}), {what}"
    return "\n".join([heading, *filter(str.strip, textwrap.indent(text, "   ").splitlines())])
