"""The tool `list-threads`, which answers questions about many threads at once, such as which ones wait for a review."""

from datetime import timedelta
from functools import partial
from typing import Literal

from pydantic import Field

from six6_bot.agent.thread_text import opening_line
from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Tool, ToolContext, ToolResult
from six6_bot.text.phrases import count
from six6_bot.text.terms import terms
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn

_LIST_LABEL = "the list of threads"
_ROOM_FOR_LINES = LONGEST_RESULT - 200  # The rest is for the count.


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


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns `list-threads`, which needs no set-up."""
    help_text = "List and count issues and pull requests, with how each stands."
    return {"list-threads": Tool(help_text, ListThreadsArguments, partial(_list_threads, context))}


def _list_threads(context: ToolContext, wanted: ListThreadsArguments) -> ToolResult:
    """Returns the number of matching threads, and as many of them as fit, newest first."""
    world = context.world
    matching = [item for item in world.threads() if _fits(context, item, wanted) and _waits(context, item, wanted)]
    matching.sort(key=lambda item: item.opened.at, reverse=True)
    lines = []
    sources = []
    room = _ROOM_FOR_LINES
    for item in matching:
        source = world.cite_thread(item)
        line = f"[{source.label}] {opening_line(world, item, body_length=0)}"
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
        sources.append(source)
    heading = f"[{_LIST_LABEL}] Of the threads that were read, {count(len(matching), 'matches', 'match')}."
    if len(lines) < len(matching):
        heading += f" These are the newest {len(lines)}."
    return ToolResult("\n".join([heading, *lines]), [context.source(_LIST_LABEL, ""), *sources])


def _fits(context: ToolContext, item: Thread, wanted: ListThreadsArguments) -> bool:
    """Says whether a thread has the kind, state, age, label, person and words that were asked for."""
    opening = item.opened
    state = "closed" if item.closed else "open"
    if wanted.kind not in ("any", opening.kind) or wanted.state not in ("any", state):
        return False
    if wanted.days and opening.at < context.now - timedelta(days=wanted.days):
        return False
    if wanted.label and wanted.label.lower() not in map(str.lower, item.labels):
        return False
    if wanted.person and wanted.person.lstrip("@").lower() not in map(str.lower, [opening.actor, *item.assignees]):
        return False
    return not wanted.words or set(terms(wanted.words)) <= set(terms(f"{item.title} {opening.excerpt}"))


def _waits(context: ToolContext, item: Thread, wanted: ListThreadsArguments) -> bool:
    if wanted.only == "all":
        return True
    if wanted.only == "unanswered":
        return not Exchange(item).maintainers_posts
    whose = "maintainers" if wanted.only == "maintainers-turn" else "author"
    return whose_turn(item, context.world).whose == whose
