"""Tells whether a report speaks of a crash, a regression, lost data or a vulnerability."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from six6_bot.project.item import TrackerItem


@dataclass(frozen=True)
class Severity:
    """What makes a report severe: its `kind`, such as "a crash", and the `cue`, which is the words that say so."""

    kind: str
    cue: str


# The patterns are compiled as verbose, so a space that counts is escaped.
_MEMORY_FAULT = r"""seg(?:mentation)?[ -]?faults?|sig(?:segv|abrt|bus|ill)|core\ dumped|use.after.free|double.free
    |(?:heap|(?:heap|stack).buffer).overflow|null.(?:pointer.)?deref\w*|access\ violation"""
_FAULT_OUTPUT = r"AddressSanitizer|assertion\ [`'].{0,120}'\ failed|panicked\ at|0xc0000005|(?:code|status):?\ 13[49]"
_HASH = r"(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}"
_COMMIT = rf"(?:(?:this\ |the\ )?commit\W{{1,3}})?(?:{_HASH}|https://\S{{1,100}}/commits?/\w+)"
_BLAME = rf"""bisected|bisect(?:ion)?\W{{1,2}}(?:gives|shows|points|says|found|led|leads)
    |(?:using|after|did\ a|made)\W{{1,2}}(?:git\ )?bisect\w*
    |first\ bad\ commit|(?:since|after|following|(?:introduced|caused|broken?)\ (?:in|by|with))\W{{1,3}}{_COMMIT}
    |{_COMMIT}\W{{1,2}}(?:broke|breaks)"""
_REGRESSION_CLAIM = r"(?:is|a|this|the)\ regression|regression\ (?:from|since|in|introduced|caused)"

# A title is a summary, so a word is enough there. A body needs the fault's own output, an outright claim, or the
# commit at fault. A comment can be about something else, so there only what was found out counts.
_CUES = {
    "title": {
        "a vulnerability": r"""vulnerab\w+|CVE-\d+-\d+|security\ (?:issue|hole|flaw|bug|risk)|RCE|XSS|path\ traversal
            |(?:remote|arbitrary)\ code\ execution|(?:sql|command|shell|code)\ injection|privilege\ escalation""",
        "lost data": r"data.loss|los(?:es|t|ing)\ (?:\w+\ )?(?:data|work|files?)|(?:data|file|database)s?\ corrupt\w*",
        "a crash": rf"""crash(?:es|ed|ing)?|panic(?:s|ked)?|deadlocks?|{_MEMORY_FAULT}|{_FAULT_OUTPUT}|asan|ubsan
            |stack.overflow|aborts|assert(?:ion)?\b.{{0,80}}\b(?:fail\w*|false)|fail\w*\ assert\w*
            |triggers?\ (?:an\ )?assert\w*|(?:immediately|unexpectedly|silently|suddenly|simply)\ (?:exit|quit)s
            |(?:exit|quit)s\b.{{0,30}}\b(?:immediately|unexpectedly|silently|suddenly)""",
        "a regression": rf"""regress(?:ion|ed)|{_BLAME}|(?:breaks?|broken?|fails?|stopped\ working|no\ longer\ works?)
            \b.{{0,40}}\b(?:since|after\ (?:\w+\ ){{0,2}}(?:upgrad|updat)\w+)""",
    },
    "body": {"a crash": f"{_MEMORY_FAULT}|{_FAULT_OUTPUT}", "a regression": f"{_REGRESSION_CLAIM}|{_BLAME}"},
    "comment": {"a crash": _FAULT_OUTPUT, "a regression": rf"regression\ (?:from|since|introduced|caused)|{_BLAME}"},
}
_DENIAL_REACH = 15
"""How many characters before a cue are searched for a denial, as in "not a crash"."""
_DENIAL = re.compile(r"(?i)(?:\bnot?|n't|\bwithout|\bnever)\s+(?:an?\s+)?$")
_NOT_A_FAULT = re.compile(
    r"(?i)^\W*(?:feat(?:ure)?|docs?|rfc|proposal|refactor|ci|tests?)\b|\bregression.test|\bcrash.(?:report|course)"
)


def severity_of(item: TrackerItem) -> Severity | None:
    """Returns what makes a report severe, or None.

    That can change, when a user posts the backtrace or finds the commit, so the answer is cached by signal count.
    """
    return _cached_severity(item, len(item.signals))


@lru_cache(maxsize=10_000)
def _cached_severity(item: TrackerItem, _signal_count: int) -> Severity | None:
    if _NOT_A_FAULT.search(item.title):
        return None
    if severity := _severity_in("title", item.title):
        return severity
    if severity := _severity_in("body", item.opened.excerpt):
        return severity
    for comment in item.comments:
        if item.people.is_by_maintainer(comment):
            continue
        if severity := _severity_in("comment", comment.excerpt):
            return severity
    return None


@cache
def _compiled(cues: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{cues})\b", re.IGNORECASE | re.VERBOSE)


def _severity_in(part: Literal["title", "body", "comment"], text: str) -> Severity | None:
    """Returns the first kind of severity that has a cue in this part of a report, unless the cue is denied."""
    for kind, cues in _CUES[part].items():
        for match in _compiled(cues).finditer(text):
            text_before = text[max(0, match.start() - _DENIAL_REACH) : match.start()]
            if not _DENIAL.search(text_before):
                return Severity(kind, cue=match[0])
    return None
