"""Picks the few lines of a failed step's output that say what went wrong."""

import re
from dataclasses import dataclass

from six6_bot.text.excerpt import shorten
from six6_bot.text.job_logs.fingerprint import fingerprint_of
from six6_bot.text.job_logs.recognition import MOST_REPORTS, Report, recognised_reports, without_filler
from six6_bot.text.job_logs.reports import WAS_STOPPED
from six6_bot.text.job_logs.steps import ANNOTATION

MOST_LINES = 12
_LAST_LINES_SHOWN = 8
_MOST_REPORTS_SHOWN = 4
_LINES_BEFORE = 2
_LINES_AFTER = 4
_LONGEST_LINE = 200
_WORKSPACE = re.compile(r"(?:/home/runner/work|/Users/runner/work|/__w|\b[A-Z]:\\a)(?:[/\\][\w.-]{1,100}){2}[/\\]")


@dataclass(frozen=True)
class Failure:
    """What a step's output says about its failure. All of it is empty if the step printed nothing."""

    lines: list[str]
    headline: str = ""
    """The one line that names the first fault. Empty if no report was recognised, and `lines` are just the last."""
    left_out: int = 0
    """How many more reports there are."""
    fingerprint: str = ""
    """The same for the same failure, whatever the line numbers, times, folders and order of its reports."""


def failure_in(output: list[str]) -> Failure:
    """Returns the first reports of a failure in a step's output, or else its last lines."""
    lines = [_WORKSPACE.sub("", line.removeprefix(ANNOTATION)).expandtabs(4) for line in output]
    annotations = [lines[index] for index, line in enumerate(output) if line.startswith(ANNOTATION)]
    if annotations and WAS_STOPPED.search(annotations[-1]):
        return _last_lines(lines)
    reports = _with_annotations(recognised_reports(lines), annotations)
    if not reports:
        return _last_lines(lines)
    fingerprint = fingerprint_of([line for report in reports for line in report.lines])
    headline = next((report for report in reports if not report.is_only_a_name), reports[0]).headline
    if len(reports) == 1 and len(reports[0].lines) == 1:
        reports = [_with_neighbours(reports[0], without_filler(lines))]
    shown: list[str] = []
    left_out = len(reports)
    for report in reports[:_MOST_REPORTS_SHOWN]:
        if len(shown) + len(report.lines) > MOST_LINES:
            break
        shown += report.lines
        left_out -= 1
    return Failure(_shortened(shown), shorten(headline, _LONGEST_LINE), left_out, fingerprint)


def _last_lines(lines: list[str]) -> Failure:
    last = without_filler(lines)[-_LAST_LINES_SHOWN:]
    return Failure(_shortened(last), fingerprint=fingerprint_of(last))


def _with_neighbours(report: Report, lines: list[str]) -> Report:
    """Adds the lines around a lone one, since a tool that the bot does not know may have put the cause there."""
    [line] = report.lines
    if line not in lines:
        return report
    index = lines.index(line)
    return Report(report.headline, tuple(lines[max(0, index - _LINES_BEFORE) : index + 1 + _LINES_AFTER]))


def _with_annotations(reports: list[Report], annotations: list[str]) -> list[Report]:
    """Adds what an action or a problem matcher has marked as an error: all of it, or after reports its last word."""
    marked = without_filler(annotations[-1:] if reports else annotations[:MOST_REPORTS])
    reported = {line for report in reports for line in report.lines}
    return reports + [Report(line.strip(), (line,)) for line in dict.fromkeys(marked) if line not in reported]


def _shortened(lines: list[str]) -> list[str]:
    return [shorten(line, _LONGEST_LINE) for line in lines]
