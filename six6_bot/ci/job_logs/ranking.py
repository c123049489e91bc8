"""Ranks the lines of a step's output by how likely each is to hold the cause, whichever tool printed it.

A line scores by being near the end, by sounding an alarm, or by standing beside one that does.
"""

import math
import re
from collections import Counter
from typing import NamedTuple

from six6_bot.ci.job_logs.reports import SAYS_NOTHING
from six6_bot.ci.job_logs.steps import ANNOTATION, WARNING
from six6_bot.text import lazy_re

LIKELY = 5.0
"""The score of a line that is worth showing even beside a recognised report."""

_END_SCORE = 6.0
_ANNOTATION_SCORE = 9.0
_VERDICT_SCORE = 8.0
_COMPLAINT_SCORE = 6.5
_LOSS_A_LINE = 0.6
_LOSS_FOR_A_REPEAT = 1.5
_LOSS_BEFORE_AN_ALARM = 2.0
_LINES_AFTER_AN_ALARM = 4
_FURTHEST_COMPLAINT = 40
"""Output that passes is full of such words, so they count only this many lines from the end."""

_VERDICT = lazy_re.compile(
    r"""(?<![\w/-])(?:FAIL(?:ED|URE)?|ERRORS?|FATAL)(?![\w/-]) | \bFailed$ | went\ wrong
      | (?i:(?<![\w/-])(?:error|fatal)(?:\[\w{1,20}\])?[:\]] | ^(?:\w{1,20}\ )?(?:error|err!)\ )
      | [a-z](?:Error|Exception): | ^\s*(?:not\ ok|E:|[\u00d7\u2716-\u2718\u274c])\ | :\ \*{3}\ """,
    re.VERBOSE,
)
_COMPLAINT = lazy_re.compile(
    r"""(?<![\w/-])(?<!\b0\ )(?<!\bno\ )
        (?: fail(?:s|ed|ing|ures?)? | errors? | cannot | could\ not | unable
          | not\ found | no\ such | denied | timed\ out | invalid | missing )
        (?![\w/-]|\.\w|[:=]\ ?0\b)
      | ^diff\s""",
    re.VERBOSE | re.IGNORECASE,
)
_EXIT_STATUS = lazy_re.compile(
    r"\bexit(?:ed|ing)?(?: with)?(?: (?:code|status))?:? \d|non-zero|command failed|lifecycle|\berror (?:code )?\d+$",
    re.IGNORECASE,
)
"""Finds the word of a wrapper, such as make, npm or docker, that what it ran has failed."""
_NO_CAUSE = lazy_re.compile(
    r"""\.(?:\(.{1,40}\))?(?:Passed|Skipped)$ | \ (?:PASSED|\.\.\.\ ok)\b | ^\s*(?:ok|PASS|[\u2713\u2714])(?:\s|$)
      | ^(?:===\ (?:RUN|CONT|PAUSE)|---\ (?:PASS|SKIP):)\s
      | ^\s+at\ \S.{0,300}[\d)]$ | ^\s+\.\.\.\ \d+\ more$                            # Stack frames
      | ^\W*(?:FAIL|failures|Try)\W*$                                               # Headings
      | (?i:run\ with\ [`-] | for\ more\ (?:information|details),?\ see | more\ help\ at)   # Tips""",
    re.VERBOSE,
)
_WORD = lazy_re.compile(r"[^\W\d]+")


class RankedLine(NamedTuple):
    """A line without the runner's mark. `position` gives the order in which the lines were printed."""

    score: float
    position: int
    text: str
    is_alarm: bool


def ranked(output: list[str]) -> list[RankedLine]:
    """Returns the lines that can say something, each once, with the likeliest first."""
    lines = _without_noise(output)
    alarms = _alarms(lines)
    scores = [_END_SCORE - _LOSS_A_LINE * distance for distance in reversed(range(len(lines)))]
    for index, score in alarms.items():
        for after in range(index, min(index + 1 + _LINES_AFTER_AN_ALARM, len(lines))):
            scores[after] = max(scores[after], score - _LOSS_A_LINE * (after - index))
        if index > 0:
            scores[index - 1] = max(scores[index - 1], score - _LOSS_BEFORE_AN_ALARM)
    found = [RankedLine(scores[index], index, unmarked(line), index in alarms) for index, line in enumerate(lines)]
    distinct: dict[str, RankedLine] = {}
    for line in sorted(found, reverse=True):
        distinct.setdefault(line.text.strip(), line)
    return list(distinct.values())


def _without_noise(output: list[str]) -> list[str]:
    """Returns the output without blank lines, rules, stack frames, tips and what has passed."""
    return [line for line in output if not SAYS_NOTHING.search(unmarked(line)) and not _NO_CAUSE.search(line)]


def unmarked(line: str) -> str:
    """Returns a line without the runner's mark for an error or a warning."""
    return line.removeprefix(ANNOTATION).removeprefix(WARNING)


def _alarms(lines: list[str]) -> dict[int, float]:
    """Returns the score of each line that speaks of a failure, by its index.

    A message of several lines counts once. Of alarms that begin alike, each earlier one counts for less.
    """
    alarms = {}
    repeats: Counter[str] = Counter()
    for distance, index in enumerate(reversed(range(len(lines)))):
        score = _loudness(lines[index], distance)
        if not score:
            continue
        beginning = _beginning(lines[index])
        if index > 0 and _goes_on(lines[index - 1], beginning):
            continue
        alarms[index] = score - math.log1p(distance / 3) - _LOSS_FOR_A_REPEAT * repeats[beginning]
        repeats[beginning] += 1
    return alarms


def _goes_on(earlier_line: str, beginning: str) -> bool:
    """Says whether the line before an alarm has begun the same message."""
    return _beginning(earlier_line) == beginning and _VERDICT.search(earlier_line) is not None


def _loudness(line: str, distance: int) -> float:
    if _EXIT_STATUS.search(line):
        return 0
    if line.startswith(ANNOTATION):
        return _ANNOTATION_SCORE
    if _VERDICT.search(line):
        return _VERDICT_SCORE
    if distance <= _FURTHEST_COMPLAINT and (line.startswith(WARNING) or _COMPLAINT.search(line)):
        return _COMPLAINT_SCORE
    return 0


def _beginning(line: str) -> str:
    return " ".join(_WORD.findall(unmarked(line))[:2])
