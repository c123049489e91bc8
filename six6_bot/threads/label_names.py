"""Tells from a label's name what sort of label it is."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from six6_bot.text import lazy_re
from six6_bot.threads.posts.cues import CRASH, LOST_DATA, REGRESSION, VULNERABILITY

SEVERE = "a severe report"
"""The kind of severity of a label whose name says no more than that."""

Sort = Literal["area", "type", "state"]
"""Where an issue belongs, what sort of issue it is, or how far the work on it has come."""

_SEVERE_NAMES = {
    VULNERABILITY: r"security|vulnerability|unsound\w{0,4}|cve",
    LOST_DATA: r"data ?loss|corruption",
    CRASH: r"crash(?:es)?|segfault|panic|ice|deadlock",
    REGRESSION: r"regressions?",
    SEVERE: r"critical|blocker|sev(?:erity)? ?[01]|p0",
}
_AREA_PREFIX = lazy_re.compile(r"(?i)(?:a|area|component|module|team|topic) ?[-:/]")
_NOT_THE_FAULT = lazy_re.compile(r"\b(?:not?|non|tests?|reporter|reporting|needs?)\b")
_STATE = lazy_re.compile(
    r"""(?x) ^(?:[spe]\ |p\d|has\ |closed\ |resolution\ |complexity\ |difficulty\ |effort\ |size\ |six6\ |topic\ lab)
    | \b(?: needs? | status | priority | prio | waiting | awaiting | blocked | stale | triaged? | duplicate | invalid
      | won\ ?t\ ?fix | confirmed | unconfirmed | backport | good\ first | help\ wanted | up\ for\ grabs | in\ progress
      | not\ planned | spam | locked | fixed | released )\b"""
)
_TYPE = lazy_re.compile(r"^(?:type|kind|c) |^(?:bug|defect|enhancement|feature|feature request|question|support|task)$")


def _words(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label.lower()))


def severe_kind(label: str, severe_labels: Sequence[str]) -> str:
    """Returns what is severe about a label, or nothing. The owner's `severe_labels`, if any, go before its name."""
    if not severe_labels:
        return _severe_by_name(label)
    if label.lower() in map(str.lower, severe_labels):
        return _severe_by_name(label) or SEVERE
    return ""


@lru_cache(maxsize=2000)
def _severe_by_name(label: str) -> str:
    words = _words(label)
    if _AREA_PREFIX.match(label) or _NOT_THE_FAULT.search(words):
        return ""
    return next((kind for kind, names in _SEVERE_NAMES.items() if re.search(rf"\b(?:{names})\b", words)), "")


@lru_cache(maxsize=2000)
def sort_of(label: str) -> Sort:
    """Returns a label's sort. A state is never proposed, since no report's text foretells it."""
    words = _words(label)
    if _STATE.search(words):
        return "state"
    return "type" if _TYPE.search(words) or _severe_by_name(label) else "area"
