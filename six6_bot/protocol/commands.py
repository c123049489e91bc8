"""Reads a comment as a command, the way people type them."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from six6_bot.text.excerpt import own_words

# It allows three spaces of indent, since four would make the line a code block.
_COMMAND_LINE = re.compile(r"(?mi)^[ \u00a0]{0,3}/six6(?:[:,]?[^\S\n]+(?P<name>\w+)[:,.!]?(?P<rest>.*)|[^\S\n]*)$")
_END_OF_PARAGRAPH = re.compile(r"(?i)\n\s*\n|\n\s*/six6")
_YES = {"yes", "y", "yes please", "approve", "approved"}
_NO = {"no", "n", "no thanks", "no thank you", "reject", "rejected"}


@dataclass(frozen=True)
class ParsedCommand:
    name: str
    argument: str = ""
    bare: bool = False
    """It was only a yes, a no or a number, with no `/six6`."""


def parse_command(body: str, paragraph_commands: Collection[str] = ()) -> ParsedCommand | None:
    """Returns the first `/six6` line, or else the answer in a comment that is nothing but a yes, a no or a number.

    The argument runs to the end of the line, and for the `paragraph_commands` to the end of the paragraph.
    """
    text = own_words(body)
    line = _COMMAND_LINE.search(text)
    if line is None:
        return _bare_answer(text)
    name = (line["name"] or "help").lower()
    argument = line["rest"] or ""
    if name in paragraph_commands:
        argument += _END_OF_PARAGRAPH.split(text[line.end() :], maxsplit=1)[0]
    return ParsedCommand(name, " ".join(argument.split()))


def option_number(text: str) -> int | None:
    """Reads "2", "2." or "option 2" as a number."""
    match = re.fullmatch(r"(?i)(?:option )?([0-9]{1,2})[.)!]?", text.strip())
    return int(match[1]) if match else None


def _bare_answer(text: str) -> ParsedCommand | None:
    words = text.lower().replace(",", " ").split()
    reply = " ".join(words).strip(".!* ")
    if reply in _YES:
        return ParsedCommand("approve", bare=True)
    if reply in _NO:
        return ParsedCommand("reject", bare=True)
    if number := option_number(reply):
        return ParsedCommand("approve", str(number), bare=True)
    return None
