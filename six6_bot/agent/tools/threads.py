"""The tools `read-issue`, for one thread, and `list-threads`, for questions such as which ones wait for a review."""

import textwrap
from datetime import timedelta
from functools import partial
from typing import Literal

from pydantic import Field

from six6_bot.agent.thread_text import Room, opening_line, thread_text
from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Number, Tool, ToolContext, ToolResult, paged
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.forge import Post
from six6_bot.protocol.signals import thread_subject
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import outside_line, outside_text
from six6_bot.text.phrases import count
from six6_bot.text.terms import terms
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.live import fetch_thread
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn

_LIST_LABEL = "the list of threads"
_ROOM_FOR_LINES = LONGEST_RESULT - 200  # The rest is for the count.
_ROOM_FOR_A_THREAD = Room(body=1400, posts=6, post=380)
_LONGEST_LINE = 1000
"""A post's longer lines are broken, so that each fits a page."""


class ReadIssueArguments(Arguments):
    number: Number = Field(ge=1)
    line: int = Field(default=0, ge=0)
    repo: str = ""


# Without a token there are only the stored excerpts.
class StoredIssueArguments(Arguments):
    number: Number = Field(ge=1)
    repo: str = ""


class ListThreadsArguments(Arguments):
    kind: Literal["any", "issue", "pull", "discussion"] = "any"
    state: Literal["open", "closed", "any"] = "open"
    only: Literal["all", "unanswered", "maintainers-turn", "authors-turn"] = Field(
        default="all", description="unanswered: no maintainer has commented or reviewed."
    )
    label: str = ""
    person: str = Field(default="", description="Its author or assignee.")
    words: str = Field(default="", description="All must be in the title or body.")
    days: int = Field(default=0, ge=0, le=10_000, description="Opened in the last so many.")
    repo: str = ""


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns both tools, which need no set-up."""
    help_text = "Read an issue or pull request, with its last comments."
    reading = Tool(help_text, StoredIssueArguments, partial(_read_stored, context), context.backends.repos)
    if context.backends.forge and context.backends.repos:
        help_text += " With `line` 1, read all its posts whole."
        reading = Tool(help_text, ReadIssueArguments, partial(_read_live, context), context.repos_on_github)
    help_text = "List and count issues and pull requests, with how each stands."
    listing = Tool(help_text, ListThreadsArguments, partial(_list_threads, context), context.repos_on_github)
    return {"read-issue": reading, "list-threads": listing}


def _read_stored(context: ToolContext, arguments: StoredIssueArguments) -> ToolResult:
    thread = context.world.thread(thread_subject(context.choose_repo(arguments.repo), arguments.number))
    if thread is None:
        raise Invalid(f"#{arguments.number} has not been read, and there is no token to fetch it with")
    source = context.world.cite_thread(thread)
    return ToolResult(f"[{source.label}] {thread_text(context.world, thread, _ROOM_FOR_A_THREAD)}", [source])


def _read_live(context: ToolContext, arguments: ReadIssueArguments) -> ToolResult:
    """Returns a thread as it is on GitHub, without what the bot itself wrote there: in short, or a page of it whole."""
    repo = context.choose_repo(arguments.repo)
    forge = context.forge_for(repo)
    live = fetch_thread(forge, repo, arguments.number)
    subject = thread_subject(repo, arguments.number)
    title = outside_line(live.title)
    label = f"#{arguments.number}" if repo == context.world.project else subject
    stored = context.world.thread(subject)
    source = (
        context.world.cite_thread(stored) if stored else context.source(label, live.opening.html_url, subject, title)
    )
    posts = [post for post in (live.opening, *live.posts) if not forge.is_own(repo, post)]
    if not posts:
        raise Invalid(f"{label} holds nothing but your own words")
    heading = f"[{label}] {title} ({live.state})"
    if not arguments.line:
        return ToolResult("\n".join([heading, *_in_short(posts)]), [source])
    if not live.is_whole:
        heading += ". Some of its posts could not be read"
    return paged(heading, [line for post in posts for line in _whole(post)], arguments.line, [source])


def _in_short(posts: list[Post]) -> list[str]:
    """Returns a line for the first post and for each of the last ones."""
    room = _ROOM_FOR_A_THREAD
    first, *others = posts
    lines = [f"{_writer(first)} {excerpt(first.body, room.body)}"]
    if len(others) > room.posts:
        lines.append(f"({count(len(others) - room.posts, 'post')} left out)")
    return lines + [f"{_writer(post)} {excerpt(post.body, room.post)}" for post in others[-room.posts :]]


def _whole(post: Post) -> list[str]:
    """Returns a post's lines. They are indented, so that none can pass for the start of another's post."""
    lines = [f"{_writer(post)} {post.created_at:%Y-%m-%d}"]
    for line in outside_text(post.body).split("\n"):
        lines += [
            f"  {part}" for part in textwrap.wrap(line, _LONGEST_LINE, expand_tabs=False, replace_whitespace=False)
        ]
    return lines


def _writer(post: Post) -> str:
    return f"({post.user.login}, {post.author_association.lower()})"


def _list_threads(context: ToolContext, wanted: ListThreadsArguments) -> ToolResult:
    """Returns the number of matching threads, and as many of them as fit, newest first."""
    world = context.world
    matching = [
        thread
        for thread in _threads_of(context, wanted.repo)
        if _fits(context, thread, wanted) and _waits(context, thread, wanted)
    ]
    matching.sort(key=lambda thread: thread.opened.at, reverse=True)
    lines = []
    sources = []
    room = _ROOM_FOR_LINES
    for thread in matching:
        source = world.cite_thread(thread)
        line = f"[{source.label}] {opening_line(world, thread, body_length=0)}"
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
        sources.append(source)
    heading = f"[{_LIST_LABEL}] Of the threads that were read, {count(len(matching), 'matches', 'match')}."
    if len(lines) < len(matching):
        heading += f" These are the newest {len(lines)}."
    return ToolResult("\n".join([heading, *lines]), [context.source(_LIST_LABEL, ""), *sources])


def _threads_of(context: ToolContext, requested: str) -> list[Thread]:
    """Returns one repository's threads, or else all. A fork's own Issues are then left out, as no part of a project."""
    if requested:
        repo = context.choose_repo(requested)
        return [thread for thread in context.world.threads() if thread.repo == repo]
    home = context.backends.home
    is_watching = context.backends.is_fork and home != context.world.project
    return [thread for thread in context.world.threads() if not (is_watching and thread.repo == home)]


def _fits(context: ToolContext, thread: Thread, wanted: ListThreadsArguments) -> bool:
    """Says whether a thread has the kind, state, age, label, person and words that were asked for."""
    opening = thread.opened
    state = "closed" if thread.closed else "open"
    if wanted.kind not in ("any", opening.kind) or wanted.state not in ("any", state):
        return False
    if wanted.days and opening.at < context.now - timedelta(days=wanted.days):
        return False
    if wanted.label and wanted.label.lower() not in map(str.lower, thread.labels):
        return False
    if wanted.person and wanted.person.lstrip("@").lower() not in map(str.lower, [opening.actor, *thread.assignees]):
        return False
    return not wanted.words or set(terms(wanted.words)) <= set(terms(f"{thread.title} {opening.excerpt}"))


def _waits(context: ToolContext, thread: Thread, wanted: ListThreadsArguments) -> bool:
    if wanted.only == "all":
        return True
    if wanted.only == "unanswered":
        return not Exchange(thread).maintainers_posts
    whose = "maintainers" if wanted.only == "maintainers-turn" else "author"
    return whose_turn(thread, context.world).whose == whose
