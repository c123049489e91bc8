"""Cuts a Markdown body down to the part worth keeping."""

import re

from six6_bot.text.inert import outside_line
from six6_bot.text.mail import POST_MARKER, without_mail_parts
from six6_bot.text.markdown import CODE_SPAN, CodeBlock, prose_and_code
from six6_bot.text.redact import redact

LONGEST_BODY = 70_000
"""GitHub takes 65,536 characters. Whatever comes past this is not read."""
_LONGEST_CODE_BLOCK = 400
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\w\.) ")
_CODE_MARK = "\0"
"""Stands before the one line that is left of a code block. As a control character, it is in no result."""
# HTML comments, images, layout tags, an issue form's headings, tick boxes and empty answers, and uploads.
_CODE_OR_BOILERPLATE = re.compile(
    rf"""{CODE_SPAN} | {_CODE_MARK}.* | <!--[\s\S]*?(?:-->|\Z) | !\[[^\]\n]{{0,200}}\]\([^)\n]{{0,500}}\)
      | </?(?:img|details|summary|br|video)\b[^<>]*> | ^\#{{1,6}}\ .*$ | ^\s{{0,4}}[-*]\ \[[\ xX]\]\ .*$
      | _No\ response_ | https://\S{{0,100}}/assets/\S+""",
    re.VERBOSE | re.MULTILINE,
)
_CODE_SPAN_OR_HIDDEN_HTML = re.compile(
    rf"{CODE_SPAN} | <!-- .*? (?:-->|\Z) | <(?P<tag>pre|code|blockquote)\b .*? (?:</(?P=tag)>|\Z)",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def shorten(text: str, limit: int) -> str:
    """Cuts a text to at most `limit` characters, ending in "…". It cuts at a space if the second half has one."""
    if len(text) <= limit:
        return text
    kept = text[: limit - 1]
    if " " in kept[limit // 2 :]:
        kept = kept.rpartition(" ")[0]
    return kept.rstrip(" ,;:") + "…"


def whole_sentences(text: str, limit: int) -> str:
    """Returns as many of a text's sentences as fit in `limit` characters, which may be none."""
    if len(text) <= limit:
        return text
    ends = [end.start() for end in _SENTENCE_END.finditer(text, 0, limit + 1)]
    return text[: ends[-1]] if ends else ""


def readable(body: str) -> str:
    """Returns a body with no secrets in it. That comes first, since a secret cut in half no longer looks like one."""
    return redact(body[:LONGEST_BODY]).replace("\r\n", "\n")


def excerpt(body: str, limit: int) -> str:
    """Returns a body as one redacted line, without an issue form's boilerplate, and with long code blocks cut."""
    parts = prose_and_code(body[:LONGEST_BODY].replace("\r\n", "\n"))
    text = "\n".join(_short_code(part) if isinstance(part, CodeBlock) else part for part in parts)
    return _masked_start(_CODE_OR_BOILERPLATE.sub(only_code, text), limit)


def only_code(match: re.Match[str]) -> str:
    """Stands in for the match of a pattern that finds code or markup: the code stays, and markup becomes a space."""
    return match[0] if match[0].startswith(("`", _CODE_MARK)) else " "


def own_words(body: str) -> str:
    """Returns what the author wrote: the body without what it quotes, fences or hides, or a mail client's tail."""
    text = body[:LONGEST_BODY].replace("\r\n", "\n").replace("\r", "\n")
    return without_mail_parts(visible_prose(text, line_break="")).strip("\n")


def visible_prose(text: str, *, line_break: str) -> str:
    """Returns a text without its code blocks and hidden HTML, with `line_break` for each break inside them."""
    parts = prose_and_code(text)
    lines = (line_break * (part.end - part.start - 1) if isinstance(part, CodeBlock) else part for part in parts)
    return _CODE_SPAN_OR_HIDDEN_HTML.sub(lambda match: _unless_hidden(match, line_break), "\n".join(lines))


def _unless_hidden(match: re.Match[str], line_break: str) -> str:
    """Keeps a code span, and the bot's marker, which shows where a copy of its post ends."""
    if match[0].startswith("`") or POST_MARKER.fullmatch(match[0]):
        return match[0]
    return line_break * match[0].count("\n")


def _short_code(block: CodeBlock) -> str:
    return _CODE_MARK + _masked_start("\n".join(block.code), _LONGEST_CODE_BLOCK)


def _masked_start(text: str, limit: int) -> str:
    """Returns the start of a text as one redacted line.

    It masks whole words, and more of them than can be kept, so that the cut meets no secret that is still there.
    """
    enough_words = limit // 2 + 1
    if rest := text.split(maxsplit=enough_words)[enough_words:]:
        text = text.removesuffix(rest[0]) + "…"
    return shorten(outside_line(text), limit)
