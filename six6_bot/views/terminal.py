"""Turns a reply that was written as a comment into text for a terminal."""

import re

from six6_bot.text.inert import plain
from six6_bot.text.markdown import CodeBlock, prose_and_code

_LINK = re.compile(r"(?<!\\)(\[(?:\\.|[^\[\]\\])*+\]\(([^()\s]*+)\))")


def reply_for_terminal(markdown: str, program: str) -> str:
    """Returns the reply without its markup, with each link's address after it, and with commands as they are typed."""
    parts = prose_and_code(markdown)
    return "\n".join(
        "\n".join(part.code) if isinstance(part, CodeBlock) else _line(part, program) for part in parts
    ).strip()


def _line(markdown: str, program: str) -> str:
    with_addresses = _LINK.sub(r"\1 (\2)", markdown)
    text = plain(with_addresses.replace("`/six6 ", f"`{program} "))
    return re.sub(r"(?<=\S) {2,}", " ", text)
