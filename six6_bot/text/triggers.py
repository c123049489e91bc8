"""Reads what follows `when`: a repository's release or a thread's closing, and the task for then."""

from typing import NamedTuple

from six6_bot.text import lazy_re
from six6_bot.text.courtesy import without_courtesy

_REPO = r"(?:https?://[\w.:-]{1,100}/)?(?P<repo>[a-z0-9][\w-]{0,38}/(?!\.\.?\W)[\w.-]{1,100})"
_THEN = r"(?! (?:v?\d|or ))(?:[ ,:;.!]+(?:then )?(?P<task>.*))?"
"""The task. A version or an "or" would still be part of the event, and none that can be waited for."""
_RELEASE = lazy_re.compile(rf"(?ia)`?{_REPO}/?`? (?:releases(?: a new (?:version|release))?|is released){_THEN}")
_ENDS = r"(?:closes|merges|(?:is |gets |(?<=or ))(?:closed|merged))"
_CLOSING = lazy_re.compile(
    rf"(?ia)(?:this(?: issue| pr| pull request)?|(?:issue |pr |pull request )?"
    rf"`?(?:{_REPO}(?:#|/issues/|/pull/|/discussions/)|#)?(?P<number>[1-9]\d{{0,8}})`?)"
    rf" {_ENDS}(?: or {_ENDS})?{_THEN}"
)


class Trigger(NamedTuple):
    """What to wait for. With no `repo` it is the project's thread, and with no `number` either, "this" one."""

    is_release: bool
    repo: str
    number: int
    task: str


def read_trigger(words: str) -> Trigger | None:
    """Reads "owner/name releases" or "#12 closes", with any task after it."""
    match = _RELEASE.fullmatch(words) or _CLOSING.fullmatch(words)
    if match is None:
        return None
    is_release = "number" not in match.re.groupindex
    task = match["task"] if without_courtesy(match["task"] or "") else ""
    return Trigger(is_release, match["repo"] or "", int(match.groupdict().get("number") or 0), task)
