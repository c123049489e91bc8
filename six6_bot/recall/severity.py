"""Whether a report speaks of a crash, a regression, lost data or a vulnerability."""

import re
from dataclasses import dataclass
from functools import lru_cache

from six6_bot.recall.world import Item


@dataclass(frozen=True)
class Severity:
    kind: str
    cue: str


def _cues(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE | re.VERBOSE)


_MEMORY_FAULT = r"""seg(?:mentation)?[ -]?faults?|sig(?:segv|abrt|bus|ill)|core\ dumped|use.after.free|double.free
    |(?:heap|stack).(?:buffer.)?overflow|null.(?:pointer.)?deref\w*|access\ violation"""

# A title is a summary, so a word is enough there. A body needs the fault's own output or an outright claim.
_IN_TITLE = {
    "a vulnerability": _cues(
        r"""vulnerab\w+|CVE-\d+-\d+|security\ (?:issue|hole|flaw|bug|risk)|(?:remote|arbitrary)\ code\ execution|RCE|XSS
        |(?:sql|command|shell|code)\ injection|path\ traversal|privilege\ escalation"""
    ),
    "lost data": _cues(
        r"data.loss|los(?:es|t|ing)\ (?:\w+\ )?(?:data|work|files?)|(?:data|file|database)s?\ corrupt\w*"
    ),
    "a crash": _cues(
        rf"""crash(?:es|ed|ing)?|panic(?:s|ked)?|deadlocks?|{_MEMORY_FAULT}|asan|ubsan
        |assert(?:ion)?\b.{{0,80}}\bfail\w*|fail\w*\ assert\w*|triggers?\ (?:an\ )?assert\w*"""
    ),
    "a regression": _cues(
        r"""regress(?:ion|ed)|(?:breaks?|broken?|fails?|stopped\ working|no\ longer\ works?)\b.{0,40}
        \b(?:since|after\ (?:\w+\ ){0,2}(?:upgrad|updat)\w+)"""
    ),
}
_IN_BODY = {
    "a crash": _cues(rf"{_MEMORY_FAULT}|AddressSanitizer|assertion\ [`'].{{0,120}}'\ failed|panicked\ at"),
    "a regression": _cues(r"(?:is|a|this)\ regression|regression\ (?:from|since|in|introduced|caused)|bisected"),
}
_DENIED = re.compile(r"(?i)(?:\bnot?|n't|\bwithout|\bnever)\s+(?:an?\s+)?$")
_NOT_A_FAULT = re.compile(
    r"(?i)^\W*(?:feat(?:ure)?|docs?|rfc|proposal|refactor)\b|\bregression.test|\bcrash.(?:report|course)"
)


def severity_of(item: Item) -> Severity | None:
    return _severity(item.title, item.opened.excerpt)


@lru_cache(maxsize=50_000)
def _severity(title: str, body: str) -> Severity | None:
    if _NOT_A_FAULT.search(title):
        return None
    for text, patterns in ((title, _IN_TITLE), (body, _IN_BODY)):
        for kind, pattern in patterns.items():
            for found in pattern.finditer(text):
                if not _DENIED.search(text[max(0, found.start() - 15) : found.start()]):
                    return Severity(kind, found[0])
    return None
