"""Reads and writes the form of `wire: sexp`: one s-expression per line, such as `(read-file "notes.md")`."""

import re
from typing import NamedTuple

Form = list[str]
"""A name, then its arguments."""

_TOKEN = re.compile(r'\s*(?:(?P<paren>[()])|"(?P<quoted>(?:[^"\\]|\\.)*)"|(?P<word>[^\s()"]+))', re.DOTALL)
_BEFORE_FORM_AT_LINE_START = re.compile(r"(?m)^[ \t`]*(?:[-*] )?(?=\()")
_BEFORE_ADJACENT_FORM = re.compile(r"[ \t]*(?=\()")
_NAME = re.compile(r"[A-Za-z][\w-]*")
_LOOSE_EMIT = re.compile(r'(?s)\(emit\s+"(?P<answer>.*?)"\s*\)[ \t\r`]*(?:\n|\Z)')
_STRICT_EMIT = re.compile(r'(?s)\(emit(?:\s+"(?:[^"\\]|\\.)*")*\s*\)')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_MOST_BROKEN_FORMS = 20


class _Parsed(NamedTuple):
    """The forms in one pair of parentheses, and the position in the text after it."""

    forms: list[Form]
    end: int


def quote(text: str) -> str:
    """Returns the text as a string literal on one line."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'"{escaped}"'


def write(form: Form) -> str:
    """Returns the form as text, with its arguments quoted."""
    name, *arguments = form
    parts = [name, *map(quote, arguments)]
    return f"({' '.join(parts)})"


def parse(text: str) -> list[Form]:
    """Returns every whole form that starts a line or follows another. Prose, fences and broken forms are skipped."""
    forms: list[Form] = []
    position = 0
    broken_forms = 0
    while broken_forms < _MOST_BROKEN_FORMS:
        start = _start_of_next_form(text, position)
        if start is None:
            break
        parsed = _parse_unescaped_emit(text, start) or _parse_parentheses(text, start)
        if parsed is None:
            broken_forms += 1
            position = start + 1
        else:
            forms += parsed.forms
            position = parsed.end
    return forms


def _start_of_next_form(text: str, position: int) -> int | None:
    """Returns the position of the next opening parenthesis that can start a form."""
    if position > 0 and (adjacent := _BEFORE_ADJACENT_FORM.match(text, position)):
        return adjacent.end()
    if at_line_start := _BEFORE_FORM_AT_LINE_START.search(text, position):
        return at_line_start.end()
    return None


def _parse_unescaped_emit(text: str, start: int) -> _Parsed | None:
    """Parses an `emit` whose answer has quotes that are not escaped, as small models write it."""
    match = _LOOSE_EMIT.match(text, start)
    if not match or _STRICT_EMIT.match(text, start):
        return None
    end = match.end()
    if match.group().endswith("\n"):
        end -= 1
    return _Parsed([["emit", _unescape(match["answer"])]], end)


def _parse_parentheses(text: str, position: int) -> _Parsed | None:
    """Parses one form, or several in a further pair of parentheses. A list inside a form is joined by commas."""
    forms: list[Form] = []
    open_lists: list[list[str]] = []
    while token := _TOKEN.match(text, position):
        position = token.end()
        if token["paren"] == "(":
            open_lists.append([])
        elif token["paren"] == ")":
            closed = open_lists.pop()
            if open_lists and open_lists[-1]:
                open_lists[-1].append(",".join(closed))
            elif closed and _NAME.fullmatch(closed[0]):
                forms.append(closed)
            if not open_lists:
                return _Parsed(forms, position) if forms else None
        else:
            open_lists[-1].append(token["word"] or _unescape(token["quoted"]))
    return None


def _unescape(text: str) -> str:
    """Returns the text with its backslash escapes resolved. An unknown escape stays as it is."""
    return re.sub(r"(?s)\\(.)", lambda match: _ESCAPES.get(match.group(1), match.group()), text)
