"""Picks the few lines of a failed step's output that say what went wrong."""

import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice, takewhile

from six6_bot.text.excerpt import shorten
from six6_bot.text.job_logs.reports import FORMS_BY_RANK, SAYS_NOTHING, WAS_STOPPED, ReportForm
from six6_bot.text.job_logs.steps import ANNOTATION

MOST_LINES = 12
_MOST_LINES_A_REPORT = 6
_LAST_LINES_SHOWN = 8
_MOST_REPORTS_SHOWN = 4
_MOST_REPORTS = 200
_LINES_SEARCHED = 1000
"""How far from its first line the details of a report may be."""
_LINES_BEFORE = 2
_LINES_AFTER = 4
_LONGEST_LINE = 200
_WORKSPACE = re.compile(r"(?:/home/runner/work|/Users/runner/work|/__w|\b[A-Z]:\\a)(?:[/\\][\w.-]{1,100}){2}[/\\]")
_HEADING_RULE = re.compile(r"^_{1,200} | _{1,200}$")
_DECORATION = re.compile(r"^(?:-{3,4}|E|npm error|●|\d{1,3}\)) | \([\d.]{1,12}s\)$| stdout ----$|:$")
_GO_TEST_RUNS = re.compile(r"=== (?:RUN|CONT|NAME) {1,9}(\S+)")
_GO_TEST_FAILED = re.compile(r" {0,20}--- FAIL: (\S+)")
_NUMBERED_CODE = re.compile(r" {0,9}\d{1,6} \| ")
_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")
_VARYING_NUMBER = re.compile(r"\b(?:0x)?[0-9a-f]{7,64}\b|(?<![A-Za-z_\d])\d+")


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


@dataclass(frozen=True)
class _Report:
    headline: str
    lines: tuple[str, ...]
    is_only_a_name: bool = False
    """Whether it names a test and gives no cause, as Go does before a panic or a failed subtest."""


def failure_in(output: list[str]) -> Failure:
    """Returns the first reports of a failure in a step's output, or else its last lines."""
    lines = [_WORKSPACE.sub("", line.removeprefix(ANNOTATION)).expandtabs(4) for line in output]
    annotations = [lines[index] for index, line in enumerate(output) if line.startswith(ANNOTATION)]
    if annotations and WAS_STOPPED.search(annotations[-1]):
        return _last_lines(lines)
    reports = _with_annotations(_recognised_reports(lines), annotations)
    if not reports:
        return _last_lines(lines)
    fingerprint = _fingerprint([line for report in reports for line in report.lines])
    headline = next((report for report in reports if not report.is_only_a_name), reports[0]).headline
    if len(reports) == 1 and len(reports[0].lines) == 1:
        reports = [_with_neighbours(reports[0], _telling(lines))]
    shown: list[str] = []
    left_out = len(reports)
    for report in reports[:_MOST_REPORTS_SHOWN]:
        if len(shown) + len(report.lines) > MOST_LINES:
            break
        shown += report.lines
        left_out -= 1
    return Failure(_shortened(shown), shorten(headline, _LONGEST_LINE), left_out, fingerprint)


def _last_lines(lines: list[str]) -> Failure:
    last = _telling(lines)[-_LAST_LINES_SHOWN:]
    return Failure(_shortened(last), fingerprint=_fingerprint(last))


def _with_neighbours(report: _Report, lines: list[str]) -> _Report:
    """Adds the lines around a lone one, since a tool that the bot does not know may have put the cause there."""
    [line] = report.lines
    if line not in lines:
        return report
    index = lines.index(line)
    return _Report(report.headline, tuple(lines[max(0, index - _LINES_BEFORE) : index + 1 + _LINES_AFTER]))


def _recognised_reports(lines: list[str]) -> list[_Report]:
    """Returns the reports of the best rank that has any. One that a tool repeats in its summary counts once."""
    for forms in FORMS_BY_RANK:
        starts = {index: form for index in range(len(lines)) if (form := _form_at(lines, index, forms))}
        reports = [report for index in islice(starts, _MOST_REPORTS) if (report := _report(lines, index, starts))]
        if reports:
            return list(dict.fromkeys(reports))
    return []


def _form_at(lines: list[str], index: int, forms: tuple[ReportForm, ...]) -> ReportForm | None:
    return next((form for form in forms if _starts(form, lines, index)), None)


def _starts(form: ReportForm, lines: list[str], index: int) -> bool:
    """Says whether a report of this form starts at the line."""
    if not form.start.search(lines[index]) or SAYS_NOTHING.search(lines[index]):
        return False
    if form.repeats_start and index > 0 and form.start.search(lines[index - 1]):
        return False
    if form.next_line is None:
        return True
    return index + 1 < len(lines) and form.next_line.search(lines[index + 1]) is not None


def _with_annotations(reports: list[_Report], annotations: list[str]) -> list[_Report]:
    """Adds what an action or a problem matcher has marked as an error: all of it, or after reports its last word."""
    marked = _telling(annotations[-1:] if reports else annotations[:_MOST_REPORTS])
    reported = {line for report in reports for line in report.lines}
    return reports + [_Report(line.strip(), (line,)) for line in dict.fromkeys(marked) if line not in reported]


def _report(lines: list[str], start: int, starts: dict[int, ReportForm]) -> _Report | None:
    form = starts[start]
    first = _HEADING_RULE.sub("", lines[start])
    earlier = lines[max(0, start - _LINES_SEARCHED) : start]
    until_next = takewhile(lambda index: index not in starts, range(start + 1, len(lines)))
    later = [lines[index] for index in islice(until_next, _LINES_SEARCHED)]
    details = _telling(_details(form, first, later)) or _printed_by_go_test(first, earlier)
    if form.needs_detail and not details:
        return None
    kept = [*_place(form, earlier), first, *_without_surrounding_code(details)]
    is_only_a_name = form.is_heading and not details
    return _Report(_headline(form, first, details), tuple(kept[:_MOST_LINES_A_REPORT]), is_only_a_name)


def _headline(form: ReportForm, first: str, details: list[str]) -> str:
    parts = [first]
    if form.is_heading and details:
        causes = [line for line in details if form.cause and form.cause.search(line)]
        parts.append(causes[-1] if causes else details[0])
    bare = [_DECORATION.sub("", " ".join(part.split())) for part in parts]
    return ": ".join(bare)


def _details(form: ReportForm, first: str, later: list[str]) -> list[str]:
    if form.detail is None:
        return list(takewhile(lambda line: _belongs_under(first, line), later))
    within = takewhile(lambda line: form.end is None or not form.end.search(line), later)
    return [line for line in within if form.detail.search(line)]


def _belongs_under(first: str, line: str) -> bool:
    return not line or _indent(line) > _indent(first) or line.startswith("Caused by:")


def _place(form: ReportForm, earlier: list[str]) -> list[str]:
    if form.place is None:
        return []
    paragraph = list(takewhile(bool, reversed(earlier)))
    return _telling([line for line in paragraph if form.place.search(line)])[:1]


def _telling(lines: list[str]) -> list[str]:
    return [line for line in lines if not SAYS_NOTHING.search(line)]


def _printed_by_go_test(first: str, earlier: list[str]) -> list[str]:
    """Returns the last lines of a Go test. With `-v` they come before its verdict, among those of other tests."""
    failed = _GO_TEST_FAILED.match(first)
    if failed is None:
        return []
    printed = []
    running = ""
    for line in earlier:
        if match := _GO_TEST_RUNS.match(line):
            running = match[1]
        elif running == failed[1] and _indent(line) and not line.lstrip().startswith("--- "):
            printed.append(line)
    return printed[1 - _MOST_LINES_A_REPORT :]


def _without_surrounding_code(details: list[str]) -> list[str]:
    """Drops the numbered lines of code around the one that an arrow points to."""
    has_arrow = any(line.lstrip().startswith("> ") for line in details)
    return [line for line in details if not (has_arrow and _NUMBERED_CODE.match(line))]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _shortened(lines: list[str]) -> list[str]:
    return [shorten(line, _LONGEST_LINE) for line in lines]


def _fingerprint(lines: list[str]) -> str:
    if not lines:
        return ""
    steady = {" ".join(_VARYING_NUMBER.sub("0", _FOLDERS.sub("", line)).split()) for line in lines}
    return sha256("\n".join(sorted(steady)).encode()).hexdigest()[:12]
