"""Formats thoughts for the daily log and for commits, and the daily log for `six6 log`."""

import re

from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, link_target, plain, printable, without_backlink

BOOKKEEPING = "Bookkeeping: yes"
_LONGEST_SUBJECT = 100
_MOST_THOUGHTS_IN_COMMIT = 30
_LEADING_TIME = re.compile(r"^- \*\*\[(\d\d:\d\d):\d\d\]\*\*")
"""Matches "- **[09:30:15]**", and captures "09:30"."""


def log_line(module: str, thought: Thought) -> str:
    """Returns a thought as a line of the daily log, with its evidence linked and its origin and id at the end."""
    line = f"{module}: {Links.for_file().cited(thought.text, thought.evidence)}"
    tags: list[str] = []
    if thought.origin:
        tags.append(thought.origin)
    if thought.id:
        safe_id = headline(thought.id).replace("`", "")
        tags.append(f"`{safe_id}`")
    if tags:
        line += " · " + " ".join(tags)
    return line


def commit_subject(module: str, thoughts: list[Thought]) -> str:
    """Returns the module's name and its first thought. Bookkeeping stands there only if there is nothing else."""
    first = min(thoughts, key=lambda thought: thought.is_bookkeeping)
    return shorten(f"{module}: {headline(first.text)}", _LONGEST_SUBJECT)


def commit_message(module: str, thoughts: list[Thought]) -> str:
    """Returns a message whose body has each thought with its evidence. Mere bookkeeping is marked on its last line."""
    subject = commit_subject(module, thoughts)
    paragraphs = [subject]
    thoughts = sorted(thoughts, key=lambda thought: thought.is_bookkeeping)
    for thought in thoughts[:_MOST_THOUGHTS_IN_COMMIT]:
        text = headline(thought.text)
        lines = []
        if f"{module}: {text}" != subject:
            lines.append(text)
        if thought.reason:
            lines.append(headline(thought.reason))
        lines += _provenance_lines(thought)
        if lines:
            paragraphs.append("\n".join(lines))
    if left_out := thoughts[_MOST_THOUGHTS_IN_COMMIT:]:
        paragraphs.append(f"And {len(left_out)} more.")
    if thoughts[0].is_bookkeeping:
        paragraphs.append(BOOKKEEPING)
    return "\n\n".join(paragraphs) + "\n"


def _provenance_lines(thought: Thought) -> list[str]:
    """Returns a line for each piece of a thought's evidence, and one that says what found it."""
    lines = []
    for evidence in thought.evidence:
        description = headline(f"{evidence.label}: {evidence.note}").rstrip(": ")
        url = without_backlink(link_target(evidence.url))
        lines.append(f"- {description} {url}")
    name = f" ({headline(thought.id)})" if thought.id else ""
    if thought.origin:
        lines.append(f"Found by {Links.origin(thought.origin)}{name}.")
    elif name:
        lines.append(f"About{name}.")
    return lines


def as_plain_text(line: str) -> str:
    """Returns a line of the daily log without its Markdown, and its time without the seconds."""
    return plain(_LEADING_TIME.sub(r"\1", line))


def date_of_log(log_name: str) -> str:
    """Returns "2024-05-01" for "memory/2024-05-01.md"."""
    return log_name.removeprefix("memory/")[: len("YYYY-MM-DD")]


def recent(store: Store, limit: int) -> str:
    """Returns the last `limit` lines of the daily logs, oldest first, under their dates."""
    newest_first = []
    remaining = limit
    for log_name in reversed(daily_log.log_names(store)):
        if remaining <= 0:
            break
        text = store.read_or_skip(log_name) or ""
        lines = [line for line in text.splitlines() if line.strip() and not line.startswith("# ")]
        indented = [f"  {as_plain_text(line)}" for line in lines[-remaining:]]
        remaining -= len(indented)
        newest_first.append("\n".join([date_of_log(log_name), *indented]))
    return printable("\n\n".join(reversed(newest_first)))
