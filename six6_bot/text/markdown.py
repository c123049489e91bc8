"""Finds the code in Markdown, by the rules of CommonMark."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

CODE_SPAN = r"`(?<![`\\]`)(?P<more_ticks>`{0,9})(?!`)[^\n]{1,500}?(?<!`)`(?P=more_ticks)(?!`)"
"""A pattern for code within a line, to put before one for markup, which is none there. Its bounds keep it linear."""
_MAX_NESTING = 20
"""How deep the parser goes, which bounds its work. A list with its item takes two levels."""
_POSSIBLE_FENCE = re.compile(r"[ \t*+\-\d.)]*(?:```|~~~)")
_POSSIBLE_INDENT = re.compile(r"(?m)^(?: {4}| {0,3}\t)")
_WORDS = re.compile(r"[A-Za-z][^`\n]*")
_QUOTED_LINE = re.compile(r"(?m)^([ \t]*)>.*")


class CodeBlock(NamedTuple):
    """A code block that takes up `lines[start:end]`, fences included. `code` is the lines between the fences."""

    start: int
    end: int
    code: list[str]


def code_blocks(lines: list[str]) -> list[CodeBlock]:
    """Returns the fenced code blocks, in order. The lines may have their line ends or not.

    A block inside a quote is left out, since each of its lines starts with `>` and counts as quoted. Whatever is nested
    too deeply to be parsed counts as code, so that a fence in it is never taken for prose.
    """
    if not any(map(_POSSIBLE_FENCE.match, lines)):
        return []
    source = "".join(line.rstrip("\r\n") + "\n" for line in lines)
    # The parser takes minutes over 65 kB of quotes and replies in turn, so it gets each quoted line as an empty
    # heading. That ends a paragraph or a list just where a quote would.
    source = _QUOTED_LINE.sub(r"\1#", source)
    blocks = []
    for token in _tokens(source):
        if token.map is None:
            continue
        start, end = token.map
        if token.type == "fence":
            code_end = start + 1 + token.content.count("\n")
            blocks.append(CodeBlock(start, end, code=lines[start + 1 : code_end]))
        elif token.type == "list_item_open" and token.level + 1 >= _MAX_NESTING:
            blocks.append(CodeBlock(start, end, code=lines[start:end]))
    return blocks


@lru_cache(maxsize=2)
def _tokens(source: str) -> "list[Token]":
    """Parses a text. A post is asked for its own words and then for its excerpt, so the last ones are kept.

    The parser is slow on each character. After a line's first letter only a backtick can matter, so it gets no more.
    """
    return _parser().parse(_WORDS.sub("a", source))


def prose_and_code(text: str) -> Iterator[str | CodeBlock]:
    """Yields each line of prose and each code block of a text, in order."""
    lines = text.split("\n")
    position = 0
    for block in code_blocks(lines):
        yield from lines[position : block.start]
        yield block
        position = block.end
    yield from lines[position:]


def without_indented_code(text: str) -> str:
    """Returns a text, which has no quoted lines, without the code blocks that only an indent marks."""
    if not _POSSIBLE_INDENT.search(text):
        return text
    blocks = [token.map for token in _tokens(text) if token.type == "code_block" and token.map]
    in_code = {index for block in blocks for index in range(*block)}
    return "\n".join(line for index, line in enumerate(text.split("\n")) if index not in in_code)


def lines_after_opening_fences(lines: list[str]) -> set[int]:
    """Returns the indexes of the lines that continue a code block: its code and its closing fence."""
    return {index for block in code_blocks(lines) for index in range(block.start + 1, block.end)}


@cache
def _parser() -> "MarkdownIt":
    """Returns a parser of blocks alone. It is imported here, so that an idle run does not pay for it.

    HTML is not parsed, so a fence straight under `<details>` is still a fence, as its author meant.
    """
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"maxNesting": _MAX_NESTING})
    parser.enable(["code", "fence", "heading", "hr", "list"])
    # Without "normalize", lines end only at LF, so the parser's line numbers are ours.
    parser.core.ruler.enableOnly(["block"])
    return parser
