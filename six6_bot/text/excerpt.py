"""Cuts a Markdown body down to the part worth keeping."""

import re

from six6_bot.text.inert import one_line
from six6_bot.text.redact import redact

LONGEST_BODY = 70_000
"""GitHub takes 65,536 characters. Whatever comes past this is not read."""
_LONGEST_CODE_BLOCK = 400
_FENCE = re.compile(r"(?ms)^ {0,3}(```|~~~)[^\n]*\n(.*?)(?:^ {0,3}\1|\Z)")
# HTML comments, images, layout tags, an issue form's headings, tick boxes and empty answers, and uploads.
_BOILERPLATE = re.compile(
    r"""<!--[\s\S]*?(?:-->|\Z) | !\[[^\]\n]{0,200}\]\([^)\n]{0,500}\) | </?(?:img|details|summary|br|video)\b[^<>]*>
      | ^\#{1,6}\ .*$ | ^\s{0,4}[-*]\ \[[\ xX]\]\ .*$ | _No\ response_ | https://\S{0,100}/assets/\S+""",
    re.VERBOSE | re.MULTILINE,
)
_HIDDEN_OR_QUOTED_HTML = re.compile(r"(?si)<!--.*?(?:-->|\Z)|<(pre|code|blockquote)\b.*?(?:</\1>|\Z)")
_MAIL_TAIL_START = re.compile(
    r"(?mi)^(?:On .{4,200}(?:\n.{0,200})?wrote: *|-- ?|_{5,}|-+ ?Original Message ?-+|Sent from my .*)$"
)


def shorten(text: str, limit: int) -> str:
    """Cuts a text to at most `limit` characters, ending in "…". It cuts at a space if the second half has one."""
    if len(text) <= limit:
        return text
    kept = text[: limit - 1]
    if " " in kept[limit // 2 :]:
        kept = kept.rpartition(" ")[0]
    return kept.rstrip(" ,;:") + "…"


def excerpt(body: str, limit: int) -> str:
    """Returns a body as one redacted line, without an issue form's boilerplate, and with long code blocks cut."""
    # Redact first: a secret that is cut in half no longer looks like one.
    text = redact(body[:LONGEST_BODY]).replace("\r\n", "\n")
    text = _FENCE.sub(lambda block: _short_code(block[2]), text)
    text = _BOILERPLATE.sub(" ", text)
    return shorten(one_line(text), limit)


def own_words(body: str) -> str:
    """Returns what the author wrote: the body without what it quotes, fences or hides, or a mail client's tail."""
    text = body[:LONGEST_BODY].replace("\r\n", "\n").replace("\r", "\n")
    text = _FENCE.sub("", text)
    text = _HIDDEN_OR_QUOTED_HTML.sub("", text)
    text = _MAIL_TAIL_START.split(text, maxsplit=1)[0]
    unquoted = [line for line in text.split("\n") if not line.lstrip().startswith(">")]
    return "\n".join(unquoted).strip("\n")


def _short_code(code: str) -> str:
    return shorten(" ".join(code.split()), _LONGEST_CODE_BLOCK)
