"""Finds the words with which anybody, in any project, reports a crash, a regression, lost data or a vulnerability."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from six6_bot.text import lazy_re
from six6_bot.threads.posts.stance import Stance, stance_of
from six6_bot.threads.posts.traces import FATAL_OUTPUT

VULNERABILITY = "a vulnerability"
LOST_DATA = "lost data"
CRASH = "a crash"
REGRESSION = "a regression"

Part = Literal["title", "body", "comment"]


class Cue(NamedTuple):
    kind: str
    words: str
    is_sure: bool = True
    """False where the words around it may take it back. `words` then has those too."""


# The patterns are verbose, so a space that counts is escaped.
_VULNERABILITY = r"""vulnerab\w{1,12}|CVE-\d{4}-\d{1,9}|security\ (?:issue|hole|flaw|bug|risk)|RCE|XSS|path\ traversal
    |(?:remote|arbitrary)\ code\ execution|(?:sql|command|shell|code)\ injection|privilege\ escalation
    |sicherheitslücke|уязвимост\w{1,3}|漏洞|脆弱性"""
_LOST_DATA = r"""data.loss|los(?:es|t|ing)\ (?:\w{1,20}\ )?(?:data|work|files?)|(?:data|file|database)s?\ corrupt\w{0,3}
    |datenverlust|perte\ de\ données|pérdida\ de\ datos|perda\ de\ dados|потеря\ данных|数据丢失|データ(?:消失|損失)"""
_MEMORY_FAULT = r"""seg(?:mentation)?[ -]?fault(?:s|ed|ing)?|sig(?:segv|abrt|bus|ill)|use.after.free|double.free
    |(?:heap|(?:heap|stack).buffer).overflow|null.(?:pointer.)?deref\w{0,8}|access\ violation|段错误"""
_CRASH = r"""crash(?:es|ed|ing)?|panic(?:s|ked)?|deadlocks?|asan|ubsan|stack.overflow|aborts
    |assert(?:ion)?\b.{0,80}\bfail\w{0,4}|fail\w{0,4}\ assert\w{0,4}
    |abst[uü]rze?|abgestürzt|stürzt|plantage|se\ cuelga|вылет\w{0,4}|краш\w{0,4}|崩溃|崩潰|闪退|クラッシュ|크래시"""
_HASH = r"(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}"
_COMMIT = rf"(?:(?:this\ |the\ )?commit\W{{1,3}})?(?:{_HASH}|https://\S{{1,100}}/commits?/\w{{7,40}})"
_BLAME = rf"""bisected|bisect(?:ion)?\W{{1,2}}(?:gives|shows|points|says|found|led|leads)
    |(?:using|after|did\ a|made)\W{{1,2}}(?:git\ )?bisect\w{{0,3}}|first\ bad\ commit
    |(?:since|after|following|(?:caused|broken?|(?:bug|issue|problem|this|it|was|been)\ introduced)\ (?:in|by|with))
     \W{{1,3}}{_COMMIT}
    |{_COMMIT}\W{{1,2}}(?:broke|breaks)"""
_REGRESSION_FROM = r"regression\ (?:from|since|introduced|caused)"
_BROKEN_SINCE = r"""(?:breaks?|broken?|fails?|stopped\ working|no\ longer\ works?)
    \b.{0,40}\b(?:since|after\ (?:\w{1,20}\ ){0,2}(?:upgrad|updat)\w{1,3})"""
_FATAL = f"(?-i:{FATAL_OUTPUT}\n)"


def _whole_words(cues: str) -> re.Pattern[str]:
    """Only Latin and Cyrillic letters continue a word, since Chinese and Japanese have no spaces."""
    letter = "[A-Za-z0-9_\u00c0-\u024f\u0400-\u04ff]"
    unspaced = "[\u3000-\uffff]"
    return lazy_re.compile(f"(?ix)(?:(?<!{letter})|(?={unspaced}))(?:{cues})(?:(?!{letter})|(?<!{letter}))")


# A title is a summary, so a word is enough there. A body needs the fault's own output, an outright claim, or the
# commit at fault. A comment can be about something else, so there only what was found out counts.
_CUES: dict[Part, dict[str, re.Pattern[str]]] = {
    "title": {
        VULNERABILITY: _whole_words(_VULNERABILITY),
        LOST_DATA: _whole_words(_LOST_DATA),
        CRASH: _whole_words(f"{_CRASH}|{_MEMORY_FAULT}|{_FATAL}"),
        REGRESSION: _whole_words(f"regress(?:ion|ed)|régression|regresión|регрессия|{_BLAME}|{_BROKEN_SINCE}"),
    },
    "body": {
        CRASH: _whole_words(f"{_MEMORY_FAULT}|{_FATAL}"),
        REGRESSION: _whole_words(rf"(?:is|a|this|the)\ regression|regression\ in|{_REGRESSION_FROM}|{_BLAME}"),
    },
    "comment": {CRASH: _whole_words(_FATAL), REGRESSION: _whole_words(f"{_REGRESSION_FROM}|{_BLAME}")},
}

_REACH = 60
"""How many characters on each side of a cue are searched for what takes it back."""
_QUESTION_AFTER = lazy_re.compile(r"[^.!]{0,40}\?")
_NO_REPORT = lazy_re.compile(r"""(?ix)^\W{0,3}(?:feat(?:ure)?(?:\ request)?|docs?|rfc|proposal|refactor|ci|tests?)
    (?:\([^)]{0,40}\))?(?:!?:|\]|\ -\ )""")


def is_no_report(title: str) -> bool:
    """Says whether a title begins like "docs:" or "[RFC]", and so reports no fault, whatever words follow."""
    return _NO_REPORT.match(title) is not None


@lru_cache(maxsize=32_768)
def cue_in(part: Part, text: str) -> Cue | None:
    """Returns the gravest cue that this part of a report states, or else the gravest that it leaves open."""
    unsure = None
    for kind, cues in _CUES[part].items() if text else ():
        for match in cues.finditer(text):
            before = text[max(0, match.start() - _REACH) : match.start()]
            after = text[match.end() : match.end() + _REACH]
            if kind == REGRESSION and part != "title" and _QUESTION_AFTER.match(after):
                continue  # Forms ask that.
            stance, clause = stance_of(before, match[0], after)
            if stance is Stance.STATED:
                return Cue(kind, match[0])
            if stance is Stance.UNSURE:
                unsure = unsure or Cue(kind, clause, is_sure=False)
    return unsure
