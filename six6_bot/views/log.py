"""Thoughts as they are written into the daily log and the commits, and as `six6 log` shows them."""

import re

from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, link_target, plain, printable, without_trail

_LONGEST_SUBJECT = 100
_MOST_THOUGHTS = 30


def log_line(module: str, thought: Thought) -> str:
    tags = [tag for tag in (thought.origin, thought.id and f"`{headline(thought.id).replace('`', '')}`") if tag]
    return f"{module}: {Links.for_file().cited(thought.text, thought.evidence)}" + (
        f" · {' '.join(tags)}" if tags else ""
    )


def commit_message(module: str, thoughts: list[Thought]) -> str:
    """The subject is the first thought. The body has every thought in full, with its evidence."""
    subject = shorten(f"{module}: {headline(thoughts[0].text)}", _LONGEST_SUBJECT)
    paragraphs = [subject]
    for thought in thoughts[:_MOST_THOUGHTS]:
        lines = [] if f"{module}: {headline(thought.text)}" == subject else [headline(thought.text)]
        for item in thought.evidence:
            lines.append(
                f"- {headline(f'{item.label}: {item.note}').rstrip(': ')} {without_trail(link_target(item.url))}"
            )
        if thought.origin:
            lines.append(f"Found by {Links.origin(thought.origin)} ({headline(thought.id)}).")
        paragraphs += ["\n".join(lines)] if lines else []
    if len(thoughts) > _MOST_THOUGHTS:
        paragraphs.append(f"The daily log has {len(thoughts) - _MOST_THOUGHTS} more.")
    return "\n\n".join(paragraphs) + "\n"


def as_read(line: str) -> str:
    """A log line without its Markdown."""
    return plain(re.sub(r"^- \*\*\[(\d\d:\d\d):\d\d\]\*\*", r"\1", line))


def recent(store: Store, limit: int) -> str:
    """The last entries, oldest first, under their dates."""
    blocks: list[str] = []
    for name in reversed(daily_log.days(store)):
        if limit <= 0:
            break
        lines = [line for line in store.read(name).splitlines() if line.strip() and not line.startswith("# ")][-limit:]
        limit -= len(lines)
        blocks.insert(0, "\n".join([name[7:17], *(f"  {as_read(line)}" for line in lines)]))
    return printable("\n\n".join(blocks))
