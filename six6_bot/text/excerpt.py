"""Cuts a Markdown body down to the part worth keeping."""

import re

from six6_bot.text.inert import one_line
from six6_bot.text.redact import redact

LONGEST_BODY = 70_000
"""GitHub takes 65,536 characters. Whatever comes past this is not read."""
_LONGEST_CODE_BLOCK = 400
_FENCE = re.compile(r"(?ms)^ {0,3}(```|~~~)[^\n]*\n(.*?)(?:^ {0,3}\1|\Z)")
_FURNITURE = re.compile(
    r"""<!--[\s\S]*?(?:-->|\Z) | !\[[^\]\n]{0,200}\]\([^)\n]{0,500}\) | </?(?:img|details|summary|br|video)\b[^<>]*>
      | ^\#{1,6}\ .*$ | ^\s{0,4}[-*]\ \[[\ xX]\]\ .*$ | _No\ response_ | https://\S{0,100}/assets/\S+""",
    re.VERBOSE | re.MULTILINE,
)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    return (head.rpartition(" ")[0] if " " in head[limit // 2 :] else head).rstrip(" ,;:") + "…"


def excerpt(body: str, limit: int) -> str:
    """One redacted line, without an issue form's headings and tick boxes, and with long code blocks cut."""
    # Redact first: a secret that is cut in half no longer looks like one.
    text = redact(body[:LONGEST_BODY]).replace("\r\n", "\n")
    text = _FENCE.sub(lambda block: shorten(" ".join(block[2].split()), _LONGEST_CODE_BLOCK), text)
    return shorten(one_line(_FURNITURE.sub(" ", text)), limit)


def own_words(body: str) -> str:
    """The body without what it quotes, fences or hides, and without a mail client's tail."""
    text = _FENCE.sub("", body[:LONGEST_BODY].replace("\r\n", "\n").replace("\r", "\n"))
    text = re.sub(r"(?si)<!--.*?(?:-->|\Z)|<(pre|code|blockquote)\b.*?(?:</\1>|\Z)", "", text)
    tail = r"(?mi)^(?:On .{4,200}(?:\n.{0,200})?wrote: *|-- ?|_{5,}|-+ ?Original Message ?-+|Sent from my .*)$"
    text = re.split(tail, text, maxsplit=1)[0]
    return "\n".join(line for line in text.split("\n") if not line.lstrip().startswith(">")).strip("\n")
