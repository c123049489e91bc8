"""Reads a comment as a command, the way people type them."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from six6_bot.protocol.selections import selection_in
from six6_bot.text.courtesy import is_only_sign_off, without_courtesy, without_greeting
from six6_bot.text.excerpt import own_words
from six6_bot.text.mail import HIDDEN_ADDRESS, POST_MARKER, without_mail_parts

# It allows three spaces of indent, since four would make the line a code block.
_COMMAND_LINE = re.compile(r"(?mi)^[ \u00a0]{0,3}/six6(?:[:,]?[^\S\n]+(?P<name>\w+)[:,.!]?(?P<rest>.*)|[^\S\n]*)$")
_END_OF_PARAGRAPH = re.compile(r"(?i)\n[^\S\n]*(?:\n|/six6)")
_YES = {"yes", "y", "approve", "approved"}
_NO = {"no", "n", "reject", "rejected"}
_STARTS_AS_ANSWER = re.compile(
    r"(?ix) \W{0,3} (?: yes | no | approved? | reject(?:ed)? | (?:option\ )?\d\d? ) (?: \ ?[,.!:;\n—-] | \ but )"
)
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\ufeff]")
_LONGEST_SHORT_REPLY = 160
LONGEST_REPLY = 5000


@dataclass(frozen=True)
class ParsedCommand:
    name: str
    argument: str = ""
    bare: bool = False
    """It was only a yes, a no or some numbers, with no `/six6`."""
    taken_back: bool = False
    """It is an answer, and the rest of the comment may say otherwise."""
    text: str = ""
    """For `reply`, all the rest of the comment as it was written."""
    further: str = ""
    """The names of the comment's later commands, which are not obeyed, with spaces between them."""


def parse_command(body: str, paragraph_commands: Collection[str] = ()) -> ParsedCommand | None:
    """Returns the first `/six6` line, or else the answer in a comment that says only yes, no or a number.

    The argument runs to the end of the line, and for the `paragraph_commands` to the end of the paragraph.
    """
    text = own_words(body)
    line = _COMMAND_LINE.search(text)
    if line is None:
        return _bare_answer(text)
    name = (line["name"] or "help").lower()
    argument = line["rest"] or ""
    later_lines = text[line.end() :]
    if name == "reply":
        return ParsedCommand(name, text=_rest_of(body, line[0], len(argument)))
    if name in paragraph_commands:
        argument += _END_OF_PARAGRAPH.split(later_lines, maxsplit=1)[0]
    argument = " ".join(argument.split())
    if name in ("approve", "snooze", "pause"):
        argument = _meant_part(name, argument)
    further = " ".join((later["name"] or "help").lower() for later in _COMMAND_LINE.finditer(later_lines))
    return ParsedCommand(name, argument, taken_back=_is_taken_back(name, later_lines), further=further)


def _rest_of(body: str, command_line: str, argument_length: int) -> str:
    """Returns what follows a command's name, with its code and its quotations. A mail's tail is left out."""
    lines = body.replace("\r\n", "\n").split("\n")
    command = command_line[: len(command_line) - argument_length].strip()
    start = next((index for index, line in enumerate(lines) if line.strip().startswith(command)), len(lines))
    rest = "\n".join(lines[start:]).strip().removeprefix(command)
    if HIDDEN_ADDRESS in rest or POST_MARKER.search(rest):
        rest = without_mail_parts(rest)
    return rest.strip()


def is_unreadable_answer(body: str) -> bool:
    """Returns whether a comment holds no command, yet is short enough or starts so as to be meant as an answer."""
    text = own_words(body).strip()
    if not text:
        return HIDDEN_ADDRESS in body  # The answer may be on one line with the quote's header.
    if parse_command(body):
        return False
    text = without_greeting(text)
    first_paragraph, _, rest = text.partition("\n\n")
    if is_only_sign_off(rest):
        text = first_paragraph
    return len(text) <= _LONGEST_SHORT_REPLY or _STARTS_AS_ANSWER.match(text) is not None


def option_number(text: str) -> int | None:
    """Reads "2", "2." or "option 2" as a number."""
    match = re.fullmatch(r"(?i)(?:option )?([0-9]{1,2})[.)!]?", text.strip())
    return int(match[1]) if match else None


def _meant_part(name: str, argument: str) -> str:
    """Returns an option's number or a length of time without the polite words around it."""
    if re.match(r"-\d", argument):
        return argument  # The dash of "-1" is no punctuation.
    if name == "approve" and selection_in(without_courtesy(argument)):
        return without_courtesy(argument)
    meant = without_courtesy(argument, agreeing=name == "approve")
    return "" if meant.lower() in ("it", "this", "that") else meant


def _is_taken_back(name: str, later_lines: str) -> bool:
    """Any words below a go-ahead may limit it, unless they are courtesy or a signature. Below a no they are reasons."""
    if name == "reject":
        return any((line["name"] or "").lower() == "approve" for line in _COMMAND_LINE.finditer(later_lines))
    return name in ("approve", "assign") and not is_only_sign_off(later_lines, agreeing=True)


def _bare_answer(text: str) -> ParsedCommand | None:
    """Reads a yes, a no or a number that has nothing around it but a greeting, thanks and a signature."""
    text = without_greeting(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))
    first_line, _, rest = text.partition("\n")
    if not without_courtesy(first_line):
        first_line, _, rest = rest.strip().partition("\n")
    answer = _answer_in(first_line)
    if answer and is_only_sign_off(rest, agreeing=answer.name == "approve"):
        return answer
    return None


def _answer_in(line: str) -> ParsedCommand | None:
    if line.lstrip().startswith(("-", "+")) or line.rstrip().endswith(".."):
        return None  # "-1" is a vote, and "yes..." is a doubt.
    reply = without_courtesy(line).lower()
    if reply in _NO:
        return ParsedCommand("reject", bare=True)
    selection = selection_in(reply)
    if selection and (selection.leaves_out or len(selection.numbers) > 1):
        return ParsedCommand("approve", reply, bare=True)
    choice = re.match(r"(?:option )?\w+", reply)
    if choice is None or without_courtesy(reply[choice.end() :], agreeing=True):
        return None
    if choice[0] in _YES:
        return ParsedCommand("approve", bare=True)
    if number := option_number(choice[0]):
        return ParsedCommand("approve", str(number), bare=True)
    return None
