"""Formats thoughts for the daily log and for commits, and the daily log for `six6 log`."""

import re
from datetime import date, datetime
from typing import NamedTuple, get_args

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Origin, Thought
from six6_bot.protocol.links import Links
from six6_bot.protocol.sync import NOUNS
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import THOUGHTS_FOLDER
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, link_target, plain, printable, without_backlink
from six6_bot.text.phrases import sentence
from six6_bot.text.templates import render

_LONGEST_SUBJECT = 100
_MOST_THOUGHTS_IN_COMMIT = 30
_LEADING_TIME = re.compile(r"^- \*\*\[(\d\d:\d\d):\d\d\]\*\*")
"""Matches "- **[09:30:15]**", and captures "09:30"."""
_THREAD_NUMBER = re.compile(r"(?i)(?:\b(?P<noun>issue|pull request|PR|discussion) )?(?<![\w/])#(?P<number>\d+)")
_CONCLUSION = (
    r"(?m)^- \*\*\[[\d:]+\]\*\* ([\w-]+): (.*?) · Why: (.*?)"
    rf"(?: · ({'|'.join(get_args(Origin))})? ?(?:`(\S*)`)?)?$"
)
"""Matches what `log_line` makes of a conclusion. The log is the one file that holds a thought's words."""


class Conclusion(NamedTuple):
    """A thought as the daily log has it. `text` and `reason` are Markdown."""

    log_name: str
    module: str
    text: str
    reason: str
    origin: str
    id: str

    @property
    def day(self) -> date | None:
        return daily_log.day_of(self.log_name)


def log_line(module: str, thought: Thought) -> str:
    """Returns a thought as a line of the daily log, with its evidence linked and its origin and id at the end."""
    links = Links.for_file()
    line = f"{module}: {links.cited(thought.text, thought.evidence)}"
    if thought.reason:
        line += f" · Why: {links.text(thought.reason, thought.evidence)}"
    safe_id = headline(thought.id).replace("`", "")
    tags = " ".join(filter(None, [thought.origin, f"`{safe_id}`" if thought.id else ""]))
    return f"{line} · {tags}" if tags else line


def conclusions(store: Store) -> list[Conclusion]:
    """Returns the bot's conclusions, newest first."""
    found = []
    for name in daily_log.log_names(store):
        found += [Conclusion(name, *parts) for parts in re.findall(_CONCLUSION, store.read_or_skip(name) or "")]
    return [conclusion for conclusion in reversed(found) if conclusion.module in daily_log.WRITERS]


def commit_subject(module: str, thoughts: list[Thought]) -> str:
    """Returns the module's name and its first thought, which is cut unless it is a conclusion.

    Bookkeeping stands there only if there is nothing else.
    """
    first = min(thoughts, key=lambda thought: thought.is_bookkeeping)
    subject = f"{module}: {_for_commit(first.text, first)}"
    return subject if first.reason else shorten(subject, _LONGEST_SUBJECT)


def commit_message(module: str, thoughts: list[Thought]) -> str:
    """Returns a message whose body has each thought with its reason and its evidence."""
    subject = commit_subject(module, thoughts)
    paragraphs = [subject]
    thoughts = sorted(thoughts, key=lambda thought: thought.is_bookkeeping)
    for thought in thoughts[:_MOST_THOUGHTS_IN_COMMIT]:
        text = _for_commit(thought.text, thought)
        lines = []
        if f"{module}: {text}" != subject:
            lines.append(text)
        if thought.reason:
            lines.append(f"Why: {sentence(_for_commit(thought.reason, thought))}")
        lines += _provenance_lines(thought)
        if lines:
            paragraphs.append("\n".join(lines))
    if left_out := thoughts[_MOST_THOUGHTS_IN_COMMIT:]:
        paragraphs.append(f"And {len(left_out)} more.")
    if all(thought.is_bookkeeping for thought in thoughts):
        paragraphs.append("Bookkeeping: yes")
    return "\n\n".join(paragraphs) + "\n"


def thought_file(module: str, thought: Thought, local_now: datetime) -> tuple[str, str]:
    """Returns the name and the text of the file that a conclusion's commit adds, and that nothing changes again.

    It has none of the thought's words. They would have to be erased when their source is removed, and that change
    would show among the thoughts and keep the commit from being reverted.
    """
    name = f"{THOUGHTS_FOLDER}{local_now:%Y/%m/%d-%H%M}-{module}-{digest(thought.id, thought.text, length=8)}.md"
    sources = dict.fromkeys(Links.for_file().link(evidence) for evidence in thought.evidence)
    return name, render("thought", module=module, id=thought.id, at=local_now, sources=sources)


def _for_commit(text: str, thought: Thought) -> str:
    """Returns a line in which "#3" is "issue 3" or "pull request 3". GitHub would link the number to the wrong one."""
    nouns = {piece.label: NOUNS[piece.thread_kind] for piece in thought.evidence}

    def spell_out(match: re.Match[str]) -> str:
        noun = match["noun"] or nouns.get(f"#{match['number']}", "thread" if thought.reason else "issue")
        return f"{noun} {match['number']}"

    return headline(_THREAD_NUMBER.sub(spell_out, text))


def _provenance_lines(thought: Thought) -> list[str]:
    """Returns a line for each piece of a thought's evidence, and one that says what found it."""
    lines = []
    for evidence in thought.evidence:
        description = _for_commit(f"{evidence.label}: {evidence.note}", thought).rstrip(": ")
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
        newest_first.append("\n".join([str(daily_log.day_of(log_name)), *indented]))
    return printable("\n\n".join(reversed(newest_first)))
