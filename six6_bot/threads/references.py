"""Finds the threads that a text names."""

import re

_MOST_REFERENCES = 10


def reference_pattern(repo: str) -> str:
    """Returns a pattern for "#12" or a link to a thread of this repository. Its one group is the number."""
    return rf"(?:#(?<![\w/&]#)|/{re.escape(repo)}/(?:issues|pull)/)(\d{{1,9}})\b"


def referenced_numbers(repo: str, text: str) -> tuple[int, ...]:
    """Returns the first few threads of this repository that the text names."""
    return _first_few(re.findall(reference_pattern(repo), text))


def fixed_numbers(repo: str, text: str) -> tuple[int, ...]:
    """Returns the issues that a pull request's text says it closes, in the words that GitHub acts on."""
    keyword = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? {0,3}(?:https://[\w.-]{1,100})?"
    return _first_few(re.findall(keyword + reference_pattern(repo), text, re.IGNORECASE))


def _first_few(numbers: list[str]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, numbers)))[:_MOST_REFERENCES]
