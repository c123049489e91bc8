"""Applies edits to the files' texts, within the limits, and gives the diff."""

import difflib
import unicodedata
from dataclasses import dataclass

from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.outbox import EXPIRY, FileEdit
from six6_bot.text.redact import mask_secrets

MOST_FILES = 5
MOST_LINES = 300
_LONGEST_DIFF = 40_000
"""The question has to show all of it, and a post holds 65,536 characters."""
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")


@dataclass(frozen=True)
class Edited:
    texts: dict[str, str]
    """The new text of each file that changes."""
    diff: str


def apply_edits(originals: dict[str, str | None], edits: list[FileEdit]) -> Edited:
    """Returns the result of the edits, or raises `Invalid`. A file that does not exist yet has None as its text."""
    texts = {path: text or "" for path, text in originals.items()}
    for edit in edits:
        texts[edit.path] = _edited(texts[edit.path], edit)
    changed = {path: text for path, text in texts.items() if text != (originals[path] or "")}
    if not changed:
        raise Invalid("The edits change nothing")
    diffs = [_diff(path, originals[path], text) for path, text in changed.items()]
    changed_lines = [line for diff in diffs for line in diff[2:] if line.startswith(("+", "-"))]
    whole = "\n".join(line for diff in diffs for line in diff)
    if len(changed_lines) > MOST_LINES or len(whole) > _LONGEST_DIFF:
        raise Invalid(f"The change is larger than {MOST_LINES} lines or {_LONGEST_DIFF:,} characters")
    _check_can_be_shown("\n".join(line for line in changed_lines if line.startswith("+")))
    return Edited(changed, whole)


def _edited(text: str, edit: FileEdit) -> str:
    line_end = "\r\n" if "\r\n" in text else "\n"
    old = edit.old.replace("\r\n", "\n").replace("\n", line_end)
    new = edit.new.replace("\r\n", "\n").replace("\n", line_end)
    if not old:
        before = text if not text or text.endswith("\n") else text + line_end
        return before + new.removesuffix(line_end) + line_end
    if text.count(old) != 1:
        raise Invalid(f"The text to replace does not stand exactly once in {edit.path}")
    return text.replace(old, new)


def _diff(path: str, old: str | None, new: str) -> list[str]:
    source = "/dev/null" if old is None else f"a/{path}"
    return list(difflib.unified_diff(_lines(old or ""), _lines(new), source, f"b/{path}", lineterm=""))


def _lines(text: str) -> list[str]:
    """Splits as git does, and not at the other characters that Python takes for the end of a line."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _check_can_be_shown(added: str) -> None:
    """What would be masked or unseen in the question must not reach a file."""
    if any(unicodedata.category(each) in _INVISIBLE_CATEGORIES for each in set(added) - {"\n", "\t"}):
        raise Invalid("The new text has invisible characters")
    if mask_secrets(added) != added or "##[" in added or EXPIRY in added:
        raise Invalid("The new text has something that I cannot show as it is, such as a secret")
