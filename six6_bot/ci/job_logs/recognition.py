"""Finds the reports of a failure in a step's output, by the forms that `reports.py` lists."""

import re
from dataclasses import dataclass, field
from itertools import islice, takewhile

from six6_bot.ci.job_logs.reports import FORMS_BY_RANK, SAYS_NOTHING, ReportForm

_MOST_LINES_A_REPORT = 6
_MOST_REPORTS = 200
_LINES_SEARCHED = 1000
"""How far from its first line the details of a report may be."""
_HEADING_RULE = re.compile(r"^_{1,200} | _{1,200}$")
_DECORATION = re.compile(
    r"^(?:-{3,4}|E|npm error|not ok \d{1,6} -|●|\d{1,3}\)) "
    r"| \([\d.]{1,12}s\)$| stdout ----$|:$|(?<=') \(\d{1,9}\)(?= panicked)"
)
_GO_TEST_RUNS = re.compile(r"=== (?:RUN|CONT|NAME) {1,9}(\S+)")
_GO_TEST_FAILED = re.compile(r" {0,20}--- FAIL: (\S+)")
_NUMBERED_CODE = re.compile(r" {0,9}\d{1,6} \| ")


@dataclass(frozen=True)
class Report:
    """What a tool printed about one fault."""

    headline: str
    lines: tuple[str, ...]
    start: int = field(compare=False)
    """The index of its first line in the output."""
    is_only_a_name: bool = False
    """Whether it names a test and gives no cause, as Go does before a panic or a failed subtest."""


def recognised_reports(lines: list[str]) -> list[Report]:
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
    if form.next_line is None:
        return True
    return index + 1 < len(lines) and form.next_line.search(lines[index + 1]) is not None


def _report(lines: list[str], start: int, starts: dict[int, ReportForm]) -> Report | None:
    form = starts[start]
    first = _HEADING_RULE.sub("", lines[start])
    earlier = lines[max(0, start - _LINES_SEARCHED) : start]
    until_next = takewhile(lambda index: index not in starts, range(start + 1, len(lines)))
    later = [lines[index] for index in islice(until_next, _LINES_SEARCHED)]
    details = without_filler(_details(form, first, later)) or _printed_by_go_test(first, earlier)
    if form.needs_detail and not details:
        return None
    kept = [*_place(form, earlier), first, *_without_surrounding_code(details)]
    is_only_a_name = form.is_heading and not details
    return Report(_headline(form, first, details), tuple(kept[:_MOST_LINES_A_REPORT]), start, is_only_a_name)


def _headline(form: ReportForm, first: str, details: list[str]) -> str:
    parts = [first]
    if form.is_heading and details:
        causes = [line for line in details if form.cause and form.cause.search(line)]
        parts.append(causes[-1] if causes else details[0])
    return ": ".join(map(undecorated, parts))


def undecorated(line: str) -> str:
    """Returns a line as part of a headline: without a tool's bullets, numbers and times."""
    return _DECORATION.sub("", " ".join(line.split()))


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
    return without_filler([line for line in paragraph if form.place.search(line)])[:1]


def without_filler(lines: list[str]) -> list[str]:
    """Returns the lines that can say something about a failure."""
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
