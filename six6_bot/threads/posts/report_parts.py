"""Tells what a report lacks, so that a reply asks for nothing that its writer has given."""

from six6_bot.text import lazy_re

STEPS = "steps"
VERSION = "version"
OUTPUT = "output"

_LONG_REPORT = 600
"""A report of this length has mostly told how it happened, in whatever words."""
_SIGNS = {
    STEPS: lazy_re.compile(
        r"(?i)```|(?<!\S)2[.)] |\b(?:repro\w{0,9}|steps|bisect\w{0,3}|(?:when|if|after) (?:i|you|we))\b"
    ),
    VERSION: lazy_re.compile(r"(?i)\d\.\d|\bv\d|\b[0-9a-f]{7,40}\b|\b(?:nightly|latest|master|main branch|head)\b"),
    OUTPUT: lazy_re.compile(r"(?i)```|!\[|<img|/(?:files|assets)/|\b(?:backtrace|traceback|stack ?trace|error:)"),
}


def lacking_in(text: str) -> list[str]:
    """Returns those of the steps, the version and the program's output of which the text has no sign."""
    lacking = [part for part, sign in _SIGNS.items() if not sign.search(text)]
    return [part for part in lacking if part != STEPS or len(text) < _LONG_REPORT]
