"""Turns a reply that was written as a comment into text for a terminal."""

import re

from six6_bot.text.inert import plain

_LINK = re.compile(r"(?<!\\)(\[(?:\\.|[^\[\]\\])*+\]\(([^()\s]*+)\))")


def reply_for_terminal(markdown: str, program: str) -> str:
    """Returns the reply without its markup, with each link's address after it, and with commands as they are typed."""
    with_addresses = _LINK.sub(r"\1 (\2)", markdown)
    text = plain(with_addresses.replace("`/six6 ", f"`{program} "))
    return re.sub(r"(?<=\S) {2,}", " ", text).strip()
