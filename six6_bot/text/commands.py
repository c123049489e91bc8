"""Reads a comment as a command, the way people type them."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from six6_bot.text import lazy_re
from six6_bot.text.courtesy import is_only_sign_off, without_courtesy, without_greeting
from six6_bot.text.excerpt import LONGEST_BODY, own_words, visible_prose
from six6_bot.text.mail import HIDDEN_ADDRESS, came_by_mail, without_mail_parts
from six6_bot.text.markdown import without_indented_code
from six6_bot.text.selections import selection_in

# It allows three spaces of indent, since four would make the line a code block.
_PREFIX = r"^[ \u00a0]{0,3}[/@]six6[:,]?(?:[^\S\n]++|$)"
# Only at the very start, since the bot's own messages begin so, and people paste those.
_CALLED_BY_NAME = lazy_re.compile(r"(?i)\Asix6(?:,|:(?!\S))")
_PREFIX_OF_A_LINE = lazy_re.compile(rf"(?mi){_PREFIX}")
_COMMAND_LINE = lazy_re.compile(rf"(?mi){_PREFIX}(?P<name>\w*)[:,.!]?(?P<rest>.*)$")
# The reason is one clause, since a second one may set a condition.
_CHOICE_WITH_REASON = lazy_re.compile(r"(?i)((?:option )?#?\d\d?),? because ((?:(?!\bbut\b|\. )[^,;:?])+)")
_SIGN_OFF = lazy_re.compile(r"\n\n(?P<thanks>\w.{0,30})(?:\n[A-Z]\w{0,20}(?: [A-Z]\w{0,20})?)?\Z")
_YES = {"yes", "y", "approve", "approved"}
_NO = {"no", "n", "reject", "rejected"}
_STARTS_AS_ANSWER = lazy_re.compile(
    r"(?ix) \W{0,3} (?: yes | no | approved? | reject(?:ed)? | (?:option\ )?\d\d? ) (?: \ ?[,.!:;\n—-] | \ but )"
)
_INVISIBLE = lazy_re.compile("[\u200b-\u200f\u202a-\u202e\ufeff]")
_LONGEST_SHORT_REPLY = 160


class ParsedCommand(NamedTuple):
    name: str
    """The first word after the prefix, which need be no command. It is empty if the words begin otherwise."""
    argument: str = ""
    bare: bool = False
    """It was only a yes, a no or some numbers, with no `/six6`."""
    taken_back: bool = False
    """It is an answer, and the rest of the comment may say otherwise."""
    text: str = ""
    """For `reply`, all the rest of the comment as it was written."""
    why: str = ""
    """The reason in "approve 3 because I have no time"."""
    further: str = ""
    """The names of the comment's later commands, which are not obeyed, with spaces between them."""


def parse_command(body: str, text_commands: Collection[str] = ()) -> ParsedCommand | None:
    """Returns the first `/six6` line, or else the answer in a comment that says only yes, no or a number.

    The argument runs to the end of the line, and for the `text_commands` to the end of the comment.
    """
    body = _with_prefix(body)
    text = own_words(body)
    line = _COMMAND_LINE.search(text)
    if line is None:
        return _bare_answer(text)
    name = line["name"].lower() if words_for_the_bot(body) else "help"
    argument = line["rest"]
    later_lines = text[line.end() :]
    if name == "reply":
        return ParsedCommand(name, text=_rest_of(body, line).strip())
    if name in text_commands:
        argument = _up_to_next_command(_rest_of(body, line))
    argument = " ".join(argument.split())
    why = ""
    if name == "approve" and (choice := _CHOICE_WITH_REASON.fullmatch(argument)):
        argument, why = choice.groups()
    if name in ("approve", "snooze", "pause"):
        argument = _meant_part(name, argument)
    further = " ".join((later["name"] or "help").lower() for later in _COMMAND_LINE.finditer(later_lines))
    return ParsedCommand(name, argument, taken_back=_is_taken_back(name, later_lines), why=why, further=further)


def words_for_the_bot(body: str) -> str:
    """Returns what the author wrote, without the prefix, quotations, code blocks or a mail's tail."""
    return _PREFIX_OF_A_LINE.sub("", without_indented_code(own_words(_with_prefix(body)))).strip()


def begins_with_prefix(text: str) -> bool:
    return _PREFIX_OF_A_LINE.match(_with_prefix(text)) is not None


def _with_prefix(text: str) -> str:
    """Writes a leading "six6," or "six6:" as the prefix that it stands for."""
    return _CALLED_BY_NAME.sub("/six6 ", text)


def _rest_of(body: str, command_line: re.Match[str]) -> str:
    """Returns what follows a command's name, with its code and its quotations. A mail's tail is left out."""
    lines = re.split(r"\r\n?|\n", body[:LONGEST_BODY])
    command = command_line.string[command_line.start() : command_line.start("rest")].strip()
    start = next((index for index in _command_lines(lines) if command in lines[index]), None)
    if start is None:  # Hidden HTML or the bot's marker stands before the name.
        return command_line.string[command_line.start("rest") :]
    text = "\n".join(lines[start:])
    return (without_mail_parts(text) if came_by_mail(text) else text).partition(command)[2]


def _command_lines(lines: list[str]) -> list[int]:
    """Returns the indexes of the `/six6` lines that stand outside code blocks and hidden HTML."""
    visible = visible_prose("\n".join(lines), line_break="\n").split("\n")
    return [index for index, line in enumerate(visible) if _COMMAND_LINE.match(line)]


def _up_to_next_command(text: str) -> str:
    """Returns a command's text up to the next command, without thanks and a name at its end."""
    lines = text.split("\n")
    end = next((index for index in _command_lines(lines) if index), len(lines))
    text = "\n".join(lines[:end]).rstrip()
    sign_off = _SIGN_OFF.search(text)
    if sign_off and not without_courtesy(sign_off["thanks"]):
        text = text[: sign_off.start()]
    return text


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
        return any(line["name"].lower() == "approve" for line in _COMMAND_LINE.finditer(later_lines))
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
