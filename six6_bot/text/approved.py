"""Prepares text that a maintainer approves: inert where it is shown, and with working references where it is posted."""

import html
import re

from six6_bot.text.inert import link_target, printable

_SPLIT_REFERENCE = re.compile(r"(?i)(@|#|GH-|:|\bwww|\bgithub)\u200b")
_ADDRESS = re.compile(r"(?<!\S)https?://\S{0,2000}[\w/=]")
_SPLIT_ADDRESS = re.compile(r"https?:\u200b//(?:(?!&[lg]t;|\\?[\[\]`])\S){1,2000}")
_MENTION = re.compile(r"(?<![A-Za-z0-9])@([A-Za-z0-9][\w-]{0,99}(?:/[\w-]{1,99})?)")


def as_posted(shown: str) -> str:
    """Returns the result of `inert.paragraphs` with working mentions, references and addresses. It looks the same."""
    parts = _SPLIT_REFERENCE.sub(r"\1", shown).split("```")
    parts[::2] = [_ADDRESS.sub(_without_escapes, prose) for prose in parts[::2]]
    return "```".join(parts)


def with_addresses(shown: str) -> str:
    """Returns a writer's inert words with their addresses working again. Mentions and references stay inert."""
    return _SPLIT_ADDRESS.sub(lambda address: as_posted(address[0]), shown)


def _without_escapes(address: re.Match[str]) -> str:
    """GitHub would take an escape for a part of the address."""
    unescaped = html.unescape(address[0].replace("\\", ""))
    return f"<{unescaped}>" if unescaped != address[0] and link_target(unescaped) else address[0]


def mentioned_in(posted: str) -> list[str]:
    """Returns the people and teams that a post may notify. In doubt it names one too many."""
    return list(dict.fromkeys(_MENTION.findall(posted.replace("\\", ""))))


def fenced(text: str, language: str = "") -> str:
    """Returns a code block, in which nothing is live and which no line of the text can close."""
    text = printable(text).rstrip("\n")
    longest_run = max(map(len, re.findall(r"`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{text}\n{fence}"
