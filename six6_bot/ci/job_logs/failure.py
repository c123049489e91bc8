"""Picks the few lines of a failed step's output that say what went wrong, and tells whether two runs failed alike."""

import re
from dataclasses import replace
from hashlib import sha256

from six6_bot.ci.history import Failure
from six6_bot.ci.job_logs.ranking import LIKELY, RankedLine, ranked, unmarked
from six6_bot.ci.job_logs.recognition import Report, recognised_reports, undecorated, without_filler
from six6_bot.ci.job_logs.reports import WAS_STOPPED
from six6_bot.ci.job_logs.steps import ANNOTATION
from six6_bot.text.excerpt import shorten

MOST_LINES = 12
_MOST_LINES_OF_REPORTS = 8
_MOST_REPORTS_SHOWN = 4
_LINES_BEFORE = 2
_LINES_AFTER = 2
_LAST_LINES_IN_A_FINGERPRINT = 8
_LONGEST_LINE = 200
_WORKSPACE = re.compile(r"(?:/home/runner/work|/Users/runner/work|/__w|\b[A-Z]:\\a)(?:[/\\][\w.-]{1,100}){2}[/\\]")
_MOST_FILES = 3
_MOST_CHANGED_LINES = 4
_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_FILE_HEADER = re.compile(r"index [0-9a-f]+\.\.|(?:---|\+\+\+) (?:[ab]/|/dev/null)|(?:new|deleted) file mode|\\ No new")
_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")
_NUMBER = re.compile(
    r"""(?x)
    (?P<value> (?<=[\s='"]) (?<!line\ ) \d{1,3} (?= [,;)'"] | \.?$ | \ [=!<>]=?\ ) )  # As in "expected 200, got 404".
    | \b (?: 0x[0-9a-f]{1,64} | [0-9a-f]{7,64} ) \b
    | (?<![A-Za-z_\d]) \d+
    """
)


def failure_in(output: list[str]) -> Failure:
    """Returns the first reports of a failure in a step's output, if it has any, and the lines that rank highest."""
    lines = _with_short_diffs([_WORKSPACE.sub("", line).expandtabs(4) for line in output])
    annotations = [line for line in lines if line.startswith(ANNOTATION)]
    if annotations and WAS_STOPPED.search(annotations[-1]):
        return _last_lines(lines)
    if reports := recognised_reports([unmarked(line) for line in lines]):
        return _reports_and_the_rest(reports, lines)
    best = ranked(lines)[:MOST_LINES]
    alarms = [line for line in best if line.is_alarm]
    if not alarms:
        return _last_lines(lines)
    # Of likely alarms the longest says the most: "BUILD FAILED" is louder than the line that names the task.
    named = max(alarms, key=lambda line: (min(line.score, LIKELY), len(undecorated(line.text))))
    headline = shorten(undecorated(named.text), _LONGEST_LINE)
    first_alarm = min(line.position for line in alarms)
    fingerprint = fingerprint_of([line.text for line in best if line.position >= first_alarm])
    return Failure(lines=_shortened(_as_printed(best)), headline=headline, fingerprint=fingerprint)


def _last_lines(lines: list[str]) -> Failure:
    last = without_filler([unmarked(line) for line in lines])[-MOST_LINES:]
    return Failure(lines=_shortened(last), fingerprint=fingerprint_of(last[-_LAST_LINES_IN_A_FINGERPRINT:]))


def _reports_and_the_rest(reports: list[Report], lines: list[str]) -> Failure:
    """Shows the first reports, and then the best of what came later, since a report need not be why the step failed."""
    reported = [line for report in reports for line in report.lines]
    first_with_cause = next((report for report in reports if not report.is_only_a_name), reports[0])
    headline = shorten(first_with_cause.headline, _LONGEST_LINE)
    later = lines[reports[0].start + 1 :]
    if len(reported) == 1:
        reports = [_with_neighbours(reports[0], without_filler([unmarked(line) for line in lines]))]
    shown: list[str] = []
    left_out = len(reports)
    for report in reports[:_MOST_REPORTS_SHOWN]:
        if len(shown) + len(report.lines) > _MOST_LINES_OF_REPORTS:
            break
        shown += report.lines
        left_out -= 1
    known = {line.strip() for line in reported + shown}
    rest = [line for line in ranked(later) if line.score >= LIKELY and line.text.strip() not in known]
    shown += _as_printed(rest[: MOST_LINES - len(shown)])
    return Failure(lines=_shortened(shown), headline=headline, left_out=left_out, fingerprint=fingerprint_of(reported))


def _as_printed(lines: list[RankedLine]) -> list[str]:
    return [line.text for line in sorted(lines, key=lambda line: line.position)]


def _with_neighbours(report: Report, lines: list[str]) -> Report:
    """Adds the lines around a lone one, since a tool that the bot does not know may have put the cause there."""
    [line] = report.lines
    if line not in lines:
        return report
    index = lines.index(line)
    return replace(report, lines=tuple(lines[max(0, index - _LINES_BEFORE) : index + 1 + _LINES_AFTER]))


def _shortened(lines: list[str]) -> list[str]:
    return [shorten(line, _LONGEST_LINE) for line in lines]


def _with_short_diffs(lines: list[str]) -> list[str]:
    """Shortens the diffs that formatters print at any length, to the first files and the first lines that changed."""
    kept = []
    files = 0
    changed = 0
    left_in_hunk = 0  # A line that did not change counts twice, once for each side.
    for line in lines:
        if line.startswith("diff --git "):
            files += 1
            left_in_hunk = 0
            if files <= _MOST_FILES:
                kept.append(line)
        elif hunk := _HUNK.match(line):
            left_in_hunk = int(hunk[1] or 1) + int(hunk[2] or 1)
        elif left_in_hunk > 0 and line.startswith(("+", "-")):
            left_in_hunk -= 1
            changed += 1
            if changed <= _MOST_CHANGED_LINES:
                kept.append(line)
        elif left_in_hunk > 0 and not line[:1].strip():
            left_in_hunk -= 2
        elif not (files and _FILE_HEADER.match(line)):
            kept.append(line)
    return kept


def fingerprint_of(lines: list[str]) -> str:
    """Returns a digest of the lines without their order and folders, and without the numbers that differ between runs.

    Those are places, counts, times, addresses and ids. A small number that stands as a value tells failures apart.
    """
    if not lines:
        return ""
    plain = [" ".join(_FOLDERS.sub("", line).split()) for line in lines]
    steady = {_NUMBER.sub(lambda number: number["value"] or "0", line) for line in plain}
    return sha256("\n".join(sorted(steady)).encode()).hexdigest()[:12]
