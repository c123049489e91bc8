"""Makes a model's Markdown harmless, and leaves its headings, lists, tables and code as they are.

Whatever is live in its prose is broken. A parser then checks the result, and a text in which anything is still live
is escaped whole, so that no trick of Markdown gets past a pattern.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from textwrap import indent
from typing import TYPE_CHECKING

from six6_bot.text import lazy_re
from six6_bot.text.inert import paragraphs, with_split_prefixes, without_control_characters
from six6_bot.text.markdown import CODE_SPAN
from six6_bot.text.redact import mask_secrets

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_ZERO_WIDTH_SPACE = "\u200b"
_DEEPEST_LEVEL = 16
"""The parser gives up a little below this, and would then leave text unchecked."""
_CODE_OR_LINK = lazy_re.compile(
    rf"(?x) (?P<code>{CODE_SPAN}) | !? \[ (?P<text>[^\[\]]{{0,300}}) \] \( (?P<address>[^()\s]{{0,500}}) \)"
)
_START_OF_MARKUP = lazy_re.compile(r"!(?=\[|$)|\](?=[(:])")
_START_OF_TAG = lazy_re.compile(r"<(?=[^\s\d=])")
_START_OF_ENTITY = lazy_re.compile(r"&(?=#?\w{1,32};)")
_START_OF_COMMAND = lazy_re.compile(r"^\s{0,8}/(?=\w)")
_START_OF_OWN_COMMENT = lazy_re.compile(r"<(?=!-- (?:six6:|expiry|result))")
_DIAGRAM = lazy_re.compile(r"(?i)(?<=[`~]{3}) {0,8}(?:mermaid|geojson|topojson|stl|math)\b")


def harmless(text: str, targets: Mapping[str, str]) -> str:
    """Returns Markdown with no live mention, reference, image, HTML or marker, and no link but those in `targets`.

    `targets` says where each label or address of a source leads. One with no target has its brackets made round.
    """
    text = mask_secrets(without_control_characters(text)).strip()
    blocks = [token for token in _parser(reads_html=False).parse(text) if token.type in ("fence", "code_block")]
    code_lines = {index for block in blocks for index in range(*block.map or (0, 0))}
    lines = []
    for index, line in enumerate(text.split("\n")):
        if index in code_lines:
            lines.append(_broken(_START_OF_OWN_COMMENT, _DIAGRAM.sub("text", line)))
        else:
            lines.append(_broken(_START_OF_COMMAND, _prose(line, targets).rstrip(_ZERO_WIDTH_SPACE)))
    result = _with_last_fence_closed("\n".join(lines))
    # A question shows a proposed text as a quotation, in which a tab can mean another indent.
    forms = (result, indent(result, "   > ", lambda _: True))
    return result if all(_is_inert(form, targets) for form in forms) else paragraphs(text)


def _prose(line: str, targets: Mapping[str, str]) -> str:
    written = []
    position = 0
    for match in _CODE_OR_LINK.finditer(line):
        written.append(_with_linked_labels(line[position : match.start()], targets))
        written.append(_broken(_START_OF_OWN_COMMENT, match["code"]) if match["code"] else _link(match, targets))
        position = match.end()
    return "".join([*written, _with_linked_labels(line[position:], targets)])


def _link(match: re.Match[str], targets: Mapping[str, str]) -> str:
    """A model's link stays one only if it leads to a source, by its address or its label. An image never stays."""
    text = match["text"]
    target = targets.get(match["address"]) or targets.get(text)
    if target:
        return _linked_label(text, target) if text in targets else f"[{_prose(text, {})}]({target})"
    return f"{_prose(text, {})} ({_inert_words(match['address'])})"


def _with_linked_labels(words: str, targets: Mapping[str, str]) -> str:
    """Links each label, whether the model has put it in brackets or not."""
    labels = "|".join(map(re.escape, sorted(filter(None, targets), key=len, reverse=True)))
    if not labels:
        return _inert_words(words)
    written = []
    position = 0
    for match in re.finditer(rf"\[({labels})(:[\d-]+)?\]|(?<![\w/#@])({labels})(?![\w/])", words):
        label = match[1] or match[3]
        text = label + (match[2] or "")
        written.append(_inert_words(words[position : match.start()]))
        unlinked = f"({text})" if match[1] else text
        written.append(_linked_label(text, targets[label]) if targets[label] else _inert_words(unlinked))
        position = match.end()
    return "".join([*written, _inert_words(words[position:])])


def _linked_label(label: str, target: str) -> str:
    """Inside a link `#12` refers to nothing, but `__init__.py` would still be bold."""
    escaped = re.sub(r"[_*]", r"\\\g<0>", label)
    return f"[{escaped}]({target})"


def _inert_words(words: str) -> str:
    words = _START_OF_ENTITY.sub("&amp;", with_split_prefixes(words))
    return _START_OF_TAG.sub("&lt;", _broken(_START_OF_MARKUP, words))


def _broken(pattern: re.Pattern[str], text: str) -> str:
    """Puts a space of no width after each match. It looks the same, and no longer works."""
    return pattern.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def _with_last_fence_closed(text: str) -> str:
    """An open code block would swallow what the bot adds below it."""
    last = _parser(reads_html=False).parse(f"{text}\n\nEnd")[-1]
    return f"{text}\n{last.markup}" if last.type == "fence" else text


def _is_inert(text: str, targets: Mapping[str, str]) -> bool:
    parser = _parser(reads_html=True)
    allowed = set(map(parser.normalizeLink, targets.values()))
    is_in_link = False
    for token in _every_token(parser.parse(text)):
        if token.type in ("html_block", "html_inline", "image") or token.level > _DEEPEST_LEVEL:
            return False
        if token.type == "link_open" and token.attrs["href"] not in allowed:
            return False
        if token.type in ("link_open", "link_close"):
            is_in_link = token.type == "link_open"
        if token.type == "text" and not is_in_link and with_split_prefixes(token.content) != token.content:
            return False
    return True


def _every_token(tokens: list["Token"]) -> Iterator["Token"]:
    for token in tokens:
        yield token
        yield from token.children or []


@cache
def _parser(*, reads_html: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # An idle run does not pay for it.

    return MarkdownIt("commonmark", {"html": reads_html}).enable("table")
