"""Reads a comment as a command, the way people type them."""

import re
from dataclasses import dataclass

from six6_bot.text.excerpt import own_words

# Four spaces of indent would make the line a code block.
_COMMAND = re.compile(r"(?mi)^[ \u00a0]{0,3}/six6(?:[:,]?[^\S\n]+(\w+)[:,.!]?(.*)|[^\S\n]*)$")
ANSWERS = ("approve", "reject", "snooze")
_WITH_TEXT = ("remember", "idea", "ask", "do")
"""These take the rest of their paragraph, since mail clients and people break long lines."""
_YES = {"yes", "y", "yes please", "approve", "approved"}
_NO = {"no", "n", "no thanks", "no thank you", "reject", "rejected"}


@dataclass(frozen=True)
class Command:
    verb: str
    argument: str = ""
    bare: bool = False


def parse_command(body: str) -> Command | None:
    """The first `/six6` line, or a comment that is nothing but a yes, a no or a number."""
    text = own_words(body)
    if found := _COMMAND.search(text):
        verb, rest = (found[1] or "help").lower(), text[found.end() :]
        more = re.split(r"(?i)\n\s*\n|\n\s*/six6", rest, maxsplit=1)[0] if verb in _WITH_TEXT else ""
        return Command(verb, " ".join(f"{found[2] or ''} {more}".split()))
    reply = " ".join(text.lower().replace(",", " ").split()).strip(".!* ")
    if reply in _YES:
        return Command("approve", bare=True)
    if reply in _NO:
        return Command("reject", bare=True)
    if number := option_number(reply):
        return Command("approve", str(number), bare=True)
    return None


def option_number(text: str) -> int | None:
    found = re.fullmatch(r"(?i)(?:option )?([0-9]{1,2})[.)!]?", text.strip())
    return int(found[1]) if found else None
