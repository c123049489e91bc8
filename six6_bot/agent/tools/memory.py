"""The tool `recall`, which searches what the bot has stored."""

import re
from contextlib import closing
from functools import partial

from six6_bot.agent.tools.tool import SearchArguments, Tool, ToolContext, ToolResult
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.recall.passages import CITABLE_KINDS, SIGNAL_KINDS, Passage, read_memory_file
from six6_bot.recall.search_index import SearchIndex
from six6_bot.store.files import MEMORY
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_MOST_HITS = 6
_LONGEST_PASSAGE = 400
_WRITERS_KINDS = ("fact", "note", "decision", "seed")


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns `recall`, which needs no set-up."""
    help_text = "Search the project's memory, decisions, issues and comments."
    return {"recall": Tool(help_text, SearchArguments, partial(_recall, context))}


def recall_matches(context: ToolContext, query: str) -> list[tuple[Evidence, str]]:
    """Returns the best matches for the query, each as a source to cite and a line of text."""
    index = SearchIndex.open(context.state.committed(), context.settings.zone, context.now, context.backends.meaning)
    with closing(index):
        passages = index.search(query, _MOST_HITS, CITABLE_KINDS)
    matches = []
    spare_room = WRITERS_CHARACTERS  # What writers said is shown whole, best match first, while this lasts.
    for passage in passages:
        room = _LONGEST_PASSAGE + (spare_room if passage.kind in _WRITERS_KINDS else 0)
        text = shorten(one_line(passage.text), room)
        spare_room -= max(0, len(text) - _LONGEST_PASSAGE)
        source = _source_of(context, passage)
        if source.label.startswith(f"{source.repo}#"):  # To a model, a bare number is the project's.
            text = re.sub(rf"(\((?:on )?)(#{source.number}[, ])", rf"\g<1>{source.repo}\2", text)
        matches.append((source, _as_line(passage, text)))
    return matches


def memory_page(context: ToolContext, room: int) -> list[tuple[Evidence, str]]:
    """Returns as many lines of `MEMORY.md` as fit in so many characters, the newest first, each with its source."""
    passages = list(read_memory_file(context.state, MEMORY, context.settings.zone))
    lines = []
    for passage in sorted(passages, key=lambda passage: passage.date or "by hand", reverse=True):
        line = _as_line(passage, one_line(passage.text))
        if len(line) <= room:
            lines.append((_state_file_source(context, passage), line))
            room -= len(line)
    return lines


def _recall(context: ToolContext, arguments: SearchArguments) -> ToolResult:
    matches = recall_matches(context, arguments.query)
    lines = [f"[{source.label}] {text}" for source, text in matches]
    return ToolResult("\n".join(lines) or "Nothing found.", [source for source, _ in matches])


def _as_line(passage: Passage, text: str) -> str:
    """Returns the text of a passage, followed by who said it and when."""
    speaker = "" if passage.kind == "note" else passage.speaker  # A note's text starts with its speaker.
    details = ", ".join(filter(None, [speaker, passage.date]))
    return f"{text} ({details})" if details else text


def _source_of(context: ToolContext, passage: Passage) -> Evidence:
    """Returns what to cite for a passage: its signal, its web page, or else the file of the state that holds it."""
    if passage.kind in SIGNAL_KINDS and (signal := context.world.find(passage.id)):
        return context.world.cite(signal)
    if passage.source.startswith("http"):
        label = f"decision of {passage.date}" if passage.kind == "decision" else passage.id
        return context.source(label, passage.source)
    return _state_file_source(context, passage)


def _state_file_source(context: ToolContext, passage: Passage) -> Evidence:
    """Returns what to cite for a passage whose source is `file#id` or `file:line`."""
    location, _, _ = passage.source.partition("#")
    file, _, line = location.partition(":")
    url = context.backends.state_file_url(file)
    if url and line:
        url += f"?plain=1#L{line}"
    return context.source(passage.id if passage.id.startswith("fact-") else location, url)
