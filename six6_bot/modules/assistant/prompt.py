"""Writes what the assistant is shown: the message, its thread, the memory, the brief, and what a search finds."""

import re
from dataclasses import dataclass
from textwrap import indent

from six6_bot.agent.thread_text import opening_line
from six6_bot.agent.tools.memory import memory_page
from six6_bot.modules import Context
from six6_bot.modules.assistant.chooser import question_text
from six6_bot.modules.assistant.conversation import Conversation
from six6_bot.modules.assistant.interpreter import command_list
from six6_bot.modules.assistant.message import Message, open_question
from six6_bot.protocol.commands import COMMANDS
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.work import Step
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import plain
from six6_bot.views.brief import compose_brief

_ROOM_FOR_MEMORY = 6000
_ROOM_FOR_THE_BRIEF = 2500
_MOST_THREADS_NAMED = 100

Shown = list[tuple[Evidence, str]]
"""Sources that can be cited, each with its line of text."""


@dataclass(frozen=True)
class Prompt:
    lines: list[str]
    """The most important first, since a request that is too large is cut from the end."""
    steps: list[Step]
    """The sources in those lines, as if a tool had read them."""
    caveat: str
    """The template that says what the model was not shown of the thread, if anything."""


def prompt_for(context: Context, task: Task, conversation: Conversation, found: Shown, room: int) -> Prompt:
    """`found` is what a search for the task's words gave, and `room` is for the thread, in characters."""
    place = context.place_of(task)
    message = Message.behind(context, task)
    question = open_question(context, place.subject, message.thought_id if message else "") if place else None
    thread, is_whole = conversation.within(room)
    facts = memory_page(context.agent.tool_context, _ROOM_FOR_MEMORY)
    labels = {source.label for source, _ in facts}
    matches = [(source, text) for source, text in found if source.label not in labels]
    lines = [
        _request(task, message),
        question_text(question, with_quotes=True) if question else "",
        f"{_heading(context, place, conversation)}\n{thread}" if place and thread else "",
        _labelled("MEMORY.md", facts),
        f"The brief:\n{_front_of_the_brief(context)}",
        _labelled("A search for the message's words found", matches),
        f"What a maintainer can have you do, after `/six6` or in their own words:\n{command_list(COMMANDS)}",
    ]
    lines = list(filter(None, lines))
    recalled = Step(tool="recall", result="", sources=[source for source, _ in [*facts, *found]])
    caveat = "" if is_whole else "replies/thread_cut"
    if conversation.is_unread:
        caveat = "replies/thread_unread"
    steps = [*_this_thread(context, place, thread), recalled, *threads_named(context, "\n".join(lines))]
    return Prompt(lines, steps, caveat)


def _request(task: Task, message: Message | None) -> str:
    kind = {"ask": "Question", "x-todo": "Task"}.get(task.type, "Message")
    if message and not message.is_addressed:
        kind = "Message, which does not say whom it is for"
    return f"{kind}: {indent(task.msg or task.reason or '', '  ').strip()}"


def _heading(context: Context, place: Evidence, conversation: Conversation) -> str:
    if place.commit:
        return "It stands under one of your thoughts, which is a commit:"
    if not place.number:
        return "It was typed in a terminal. The talk so far:"
    thread = context.world.thread(place.subject)
    if thread and not thread.is_conversation:
        return f"[{context.world.cite_thread(thread).label}] This thread: {opening_line(context.world, thread, 0)}"
    return f'This thread, "{conversation.title}":' if conversation.title else "This thread:"


def _this_thread(context: Context, place: Evidence | None, text: str) -> list[Step]:
    """A conversation is no source, since the bot's own words are no evidence."""
    thread = context.world.thread(place.subject) if place else None
    if thread is None or thread.is_conversation:
        return []
    return [Step(tool="", result=f"{thread.title} {text}", sources=[context.world.cite_thread(thread)])]


def _front_of_the_brief(context: Context) -> str:
    brief = compose_brief(context.store, context.settings, context.now)
    front = plain(brief.as_markdown(Links.for_file()).partition("<details>")[0])
    return indent(shorten(re.sub(r"\n+", "\n", front), _ROOM_FOR_THE_BRIEF).strip(), "  ")


def threads_named(context: Context, text: str) -> list[Step]:
    """Makes a source of each known thread that the model was shown by number, so that its answer can link it."""
    world = context.world
    references = dict.fromkeys(re.findall(r"(?<![\w/.-])([\w.-]{1,39}/[\w.-]{1,100})?#(\d{1,9})\b", text))
    subjects = [f"{repo or world.project}#{number}" for repo, number in references][:_MOST_THREADS_NAMED]
    threads = [thread for thread in map(world.thread, subjects) if thread and not thread.is_gone]
    return [Step(tool="", result=thread.title, sources=[world.cite_thread(thread)]) for thread in threads]


def _labelled(heading: str, shown: Shown) -> str:
    return "\n".join([f"{heading}:", *(f"[{source.label}] {text}" for source, text in shown)]) if shown else ""
