"""Turns a reply that was written as a comment into text for a terminal."""

import re

from six6_bot.text.inert import plain
from six6_bot.text.markdown import CodeBlock, prose_and_code

_LINK = re.compile(r"(?<!\\)(\[(?:\\.|[^\[\]\\])*+\]\(([^()\s]*+)\))")
_CODE_SPAN = re.compile(r"(?<!\\)`[^`]{1,500}`")


def reply_for_terminal(markdown: str, program: str) -> str:
    """Returns the reply without its markup, with each link's address after it, and with commands as they are typed."""
    lines = []
    for part in prose_and_code(markdown):
        lines += part.code if isinstance(part, CodeBlock) else [_line(part, program)]
    return "\n".join(lines).strip()


def _line(markdown: str, program: str) -> str:
    with_addresses = _LINK.sub(r"\1 (\2)", markdown).replace("`/six6 ", f"`{program} ")
    # A backslash in code escapes nothing, and must outlast the undoing of escapes.
    with_code_kept = _CODE_SPAN.sub(lambda span: span[0].replace("\\", "\\\\"), with_addresses)
    return re.sub(r"(?<=\S) {2,}", " ", plain(with_code_kept))
