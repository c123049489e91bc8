"""Finds the sentence in which a report names the commit or pull request at fault."""

import re
from functools import cache
from typing import NamedTuple

from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_CONTEXT = 140
_MOST_SUSPECTS = 2
_HASH = r"\b(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}\b"
# The patterns are verbose, so a space that counts is escaped.
_LEADS_UP_TO_IT = r"""\b(?: bisect(?:ed|ing|ion)? | first\ bad\ commit ) \b [^\0]{0,100}?
    | \b(?: (?:caused|introduced|broken?|regress(?:ed|ion))\ (?:by|in|with|from|since|after) | since | after )
      (?:\W{1,3}(?:this|the|merging|commit|pull\ request|PR)){0,3} \W{1,4}? (?:https://[\w.-]{1,60}(?:/\S{1,99}/commits?/)?)?"""
_FOLLOWS_IT = r"\W{1,3}(?:is\ the\ first\ bad|broke|breaks|caused|introduced)\b"
_NOT_AT_FAULT = re.compile(r"(?i)\b(?:good|works|worked|fixed)\b")


class Blame(NamedTuple):
    sentence: str
    suspects: list[str]
    """Each is a commit's hash, or "#" and a thread's number."""


@cache
def _patterns(reference: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    suspect = f"(?-x:{reference}|({_HASH}))"
    blame = f"(?:{_LEADS_UP_TO_IT}\n){suspect}|{suspect}{_FOLLOWS_IT}"
    return re.compile(blame, re.IGNORECASE | re.VERBOSE), re.compile(suspect)


def blame_in(text: str, reference: str) -> Blame | None:
    """Returns the first blame in a text. `reference` is a pattern whose one group is the number of a thread."""
    blame, suspect = _patterns(reference)
    for match in blame.finditer(text):
        if _NOT_AT_FAULT.search(match[0]):
            continue
        before = re.split(r"[.!?]\s|\n", text[max(0, match.start() - _CONTEXT) : match.start()])[-1]
        after = re.split(r"(?<=[.!?])\s|\n", text[match.end() : match.end() + 2 * _CONTEXT])[0]
        named = match[0] + shorten(after, _CONTEXT)
        suspects = [f"#{number}" if number else commit for number, commit in suspect.findall(named)]
        return Blame(one_line((before + named).replace("```", "")), suspects[:_MOST_SUSPECTS])
    return None
