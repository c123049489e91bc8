"""Finds a secret that markup parts from its name: the cell to its left, its column's heading, or an HTML label."""

import re

from six6_bot.text.redact.named_secrets import mask_named_secrets
from six6_bot.text.redact.secret_values import is_words

_BORDER = re.compile(r"(?<!\\)\|")
_VARIABLE_NAME = re.compile(r"[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++")
_TAGS = re.compile(r"((?:</?[a-zA-Z][^<>]{0,200}+>\s*+)++)")
_LONGEST_NAME = 80


def mask_html_secrets(text: str, *, guess: bool) -> str:
    """Masks a value that only tags part from its name, as in `<b>Password:</b> VALUE` or in two cells of a row."""
    parts = _TAGS.split(text)
    for index in range(2, len(parts), 2):
        name, tags, value = parts[index - 2 : index + 1]
        is_next_cell = "<td" in tags.lower() and "<tr" not in tags.lower()
        if (is_next_cell or name.rstrip().endswith(":")) and not is_words(value):
            parts[index] = _masked_cell(value, name.rstrip()[-_LONGEST_NAME:].rpartition("\n")[2], guess=guess)
    return "".join(parts)


def mask_table_secrets(text: str, *, guess: bool) -> str:
    """Masks each cell that would be masked in `NAME: CELL`."""
    if "|" not in text:
        return text
    lines = text.split("\n")
    headings: list[str] = []
    for number, line in enumerate(lines):
        if "|" not in line:
            headings = []
        elif number and "-" in line and not line.strip("|:-> \t\r"):
            headings = _BORDER.split(lines[number - 1].lstrip("> \t").removeprefix("|"))
        else:
            lines[number] = _masked_row(line, headings, guess=guess)
    return "\n".join(lines)


def _masked_row(line: str, headings: list[str], *, guess: bool) -> str:
    """With no headings above it, a cell counts only between two bars. So `echo $password | base64` is no row."""
    cells = _BORDER.split(line)
    first = 0 if headings and cells[0].strip("> \t") else 1
    end = len(cells) if headings else len(cells) - 1
    for column, index in enumerate(range(first, end)):
        heading = headings[column] if column < len(headings) else ""
        value = cells[index].strip("> \t\r*`")
        if column and not _describes(value, heading):
            cells[index] = _masked_cell(cells[index], cells[index - 1], guess=guess)
        if heading and not _VARIABLE_NAME.fullmatch(value):
            cells[index] = _masked_cell(cells[index], heading, guess=guess)
    return "|".join(cells)


def _describes(value: str, heading: str) -> bool:
    """Says whether these are words about the setting to their left, as under a heading "Type" or "Required"."""
    return heading.strip(" \t\r*").lower() not in ("", "value") and is_words(value)


def _masked_cell(cell: str, name: str, *, guess: bool) -> str:
    """The name is read without its emphasis or a remark in brackets, and "API key" as one word."""
    name = re.sub(r"(?i) (?=key$)", "_", name[:_LONGEST_NAME].partition("(")[0].strip(" \t*_`:"))
    value = cell.lstrip("> \t").strip()
    masked = mask_named_secrets(f"{name}: {value}", guess=guess)
    return cell.replace(value, masked.removeprefix(f"{name}: ")) if masked.startswith(f"{name}: ") else cell
