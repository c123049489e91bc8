"""Fills in placeholders such as `{author}`. There are no expressions, and what is filled in is never read again."""

import re
from collections.abc import Collection, Mapping

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LIKE_A_PLACEHOLDER = re.compile(r"\{\{? ?\w[^{}\s]* ?\}\}?")
_CODE = re.compile(r"`[^`]*`")


def fill(text: str, values: Mapping[str, str]) -> str:
    """Returns the text with the value of each placeholder that has one."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)


def unknown_placeholder(text: str, names: Collection[str]) -> str:
    """Returns the first thing that looks like a placeholder and is none, or nothing. Code may hold any braces."""
    known = {f"{{{name}}}" for name in names}
    found = _LIKE_A_PLACEHOLDER.findall(_CODE.sub("", text.replace("```", "`")))
    return next((each for each in found if each not in known), "")
