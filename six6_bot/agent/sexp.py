"""The tutorial's wire form: one s-expression per line, such as `(read-file "notes.md")`."""

import re

Form = list[str]
"""A name, then its arguments."""

_TOKEN = re.compile(r'\s*(?:([()])|"((?:[^"\\]|\\.)*)"|([^\s()"]+))', re.DOTALL)
_START = re.compile(r"(?m)^[ \t`]*(?:[-*] )?(?=\()")
_NEXT = re.compile(r"[ \t]*(?=\()")
_NAME = re.compile(r"[A-Za-z][\w-]*")
_LOOSE_EMIT = re.compile(r'(?s)\(emit\s+"(.*?)"\s*\)[ \t\r`]*(?:\n|\Z)')
_STRICT_EMIT = re.compile(r'(?s)\(emit(?:\s+"(?:[^"\\]|\\.)*")*\s*\)')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_MOST_FAILURES = 20


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'


def write(form: Form) -> str:
    return f"({' '.join([form[0], *map(quote, form[1:])])})"


def parse(text: str) -> list[Form]:
    """Every whole form that starts a line or follows another. Prose, fences and broken forms are passed over."""
    forms: list[Form] = []
    at = failures = 0
    while failures < _MOST_FAILURES and (start := (_NEXT.match(text, at) if at else None) or _START.search(text, at)):
        read = _read(text, start.end())
        loose = _LOOSE_EMIT.match(text, start.end())
        if loose and not _STRICT_EMIT.match(text, start.end()):
            # Small models do not escape the quotes inside their answer.
            read = [["emit", _unescaped(loose[1])]], loose.end() - loose[0].endswith("\n")
        found, at = read or ([], start.end() + 1)
        forms += found
        failures += read is None
    return forms


def _read(text: str, at: int) -> tuple[list[Form], int] | None:
    """One form, or a tuple of forms in a further pair of parentheses. A list in a form is joined by commas."""
    forms: list[Form] = []
    open_lists: list[list[str]] = []
    while token := _TOKEN.match(text, at):
        at = token.end()
        if token[1] == "(":
            open_lists.append([])
        elif token[1] is None:
            open_lists[-1].append(token[3] or _unescaped(token[2]))
        else:
            closed = open_lists.pop()
            if open_lists and open_lists[-1]:
                open_lists[-1].append(",".join(closed))
            elif closed and _NAME.fullmatch(closed[0]):
                forms.append(closed)
            if not open_lists:
                return (forms, at) if forms else None
    return None


def _unescaped(text: str) -> str:
    return re.sub(r"(?s)\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)
