"""The forms in which test runners and compilers report a failure over many lines. Other tools are left to `ranking.py`.

The patterns see a line with its tabs as four spaces, and with paths in the workspace made relative.
"""

import re
from typing import NamedTuple

from six6_bot.text import lazy_re
from six6_bot.threads.posts.traces import FATAL_OUTPUT


class ReportForm(NamedTuple):
    """One way of reporting a failure."""

    start: re.Pattern[str]
    """Finds the line that names the failure."""
    next_line: re.Pattern[str] | None = None
    """What must come right after it, if the line alone does not tell."""
    detail: re.Pattern[str] | None = None
    """Finds the later lines that explain it. Without it, they are the ones that are indented further."""
    end: re.Pattern[str] | None = None
    """Finds the line at which to stop looking for `detail`."""
    place: re.Pattern[str] | None = None
    """Finds the nearest earlier line of its paragraph that says where it happened."""
    is_heading: bool = False
    """Whether its first line only names a test, so that the headline needs a detail too."""
    cause: re.Pattern[str] | None = None
    """Finds the details that can follow a heading in the headline. The last counts, or else the first detail."""
    needs_detail: bool = False
    """Whether its first line can also be the heading of something else."""


_ANY_LINE = lazy_re.compile(r"\S")
_BLANK_LINE = lazy_re.compile(r"^$")
_RUST_TEST_HEADING = lazy_re.compile(r"^---- .{1,200} stdout ----$")
_EXCEPTION_NAME = r"(?:[\w.]{1,80}\.)?(?:[A-Z]\w{0,60})?(?:Error|Exception)(?: \[\w{1,40}\])?(?::|$)"

_PYTEST = ReportForm(
    start=lazy_re.compile(r"^_{1,200} (?!_ )\S.{0,300} _{1,200}$"),
    detail=lazy_re.compile(r"^E {3}|^\S{1,200}:\d{1,6}: \w{1,60}$"),
    end=lazy_re.compile(r"^(?:===|---)"),
    is_heading=True,
    cause=lazy_re.compile(rf"^E {{3,12}}{_EXCEPTION_NAME}"),
    needs_detail=True,
)
_GO_TEST = ReportForm(
    start=lazy_re.compile(r"^ {0,20}--- FAIL: "), is_heading=True, cause=lazy_re.compile(r"\.go:\d{1,6}: ")
)
_GO_PANIC = ReportForm(
    start=lazy_re.compile(r"^panic: |^fatal error: (?:all goroutines|concurrent map)"),
    next_line=lazy_re.compile(r"^$|^\[signal |^fatal error: |^ {4}(?!\S{1,200}\.go:\d{1,6}: )"),
    detail=lazy_re.compile(r"^ {4}[^/ ]\S{0,200}\.go:\d|^ {8}Test"),
    end=lazy_re.compile(r"^FAIL|^exit status"),
)
_RUST_PANIC = ReportForm(
    start=lazy_re.compile(r"^ {0,8}thread '.{1,200} panicked at "),
    detail=_ANY_LINE,
    end=lazy_re.compile(r"^$|^ {0,8}(?:note: run with|stack backtrace:)"),
    is_heading=True,
)
_RUST_TEST_WITHOUT_PANIC = ReportForm(
    start=_RUST_TEST_HEADING,
    detail=lazy_re.compile(r"^Error: |^note: test did not panic"),
    end=lazy_re.compile(r"^failures:$"),
    is_heading=True,
    cause=_ANY_LINE,
    needs_detail=True,
)
_WITH_AN_ARROW = ReportForm(  # As rustc, clippy and ruff write it.
    start=lazy_re.compile(r"^(?!warning|note|help)\S"),
    next_line=lazy_re.compile(r"^ {1,9}--> "),
    detail=lazy_re.compile(r"^ {0,9}(?:--> |\d{0,6} {1,7}\| )"),
    end=lazy_re.compile(r"^$|^(?:help|note):"),
)
_COMPILER = ReportForm(
    start=lazy_re.compile(
        r"""^\S{1,200}[:(]\d{1,6}(?:[:,]\d{1,4})?\)?:?\ (?:-\ )?(?:fatal\ )?error\b
          | ^\S{1,200}\.go:\d{1,6}:\d{1,4}:[ ]
          | undefined\ reference\ to | multiple\ definition\ of | \bld:\ cannot\ find""",
        re.VERBOSE,
    ),
    place=lazy_re.compile(r"required from here$"),
)
_JEST = ReportForm(
    start=lazy_re.compile(r"^ {0,4}● (?!Console$)\S"), next_line=_BLANK_LINE, is_heading=True, needs_detail=True
)
_MOCHA = ReportForm(
    start=lazy_re.compile(r"^ {2}\d{1,3}\) \S"),
    next_line=lazy_re.compile(r"^ {5,40}\S.{0,300}:$|^ {7,40}\w"),
    detail=_ANY_LINE,
    end=lazy_re.compile(r"^ {6}at "),
    is_heading=True,
    cause=lazy_re.compile(rf"^ {{1,9}}{_EXCEPTION_NAME}"),
)
_NODE_TEST = ReportForm(  # As `node --test` writes it without a terminal. The message is between `error` and `code`.
    start=lazy_re.compile(r"^ {0,40}not ok \d{1,6} - (?!.{0,300} # TODO)"),
    next_line=lazy_re.compile(r"^ {2,42}---$"),
    detail=lazy_re.compile(r"^ {2,60}(?!type: |location: |error: \|-$)\S"),
    end=lazy_re.compile(r"^ {2,42}(?:code: '|stack: |exitCode: |\.\.\.$|failureType: 'subtestsFailed')"),
    is_heading=True,
    needs_detail=True,
)
_ESLINT = ReportForm(start=lazy_re.compile(r"^ {2,6}\d{1,6}:\d{1,4} {2,6}error {2}"), place=lazy_re.compile(r"^\S"))

_EXCEPTION = ReportForm(
    start=lazy_re.compile(rf"^(?:E {{3}})?(?!Error){_EXCEPTION_NAME}"),
    place=lazy_re.compile(r'^(?:E {3})? {2}File ".{1,300}", line \d'),
)
_EXCEPTION_IN_NODE_TEST_FILE = ReportForm(start=lazy_re.compile(rf"^# {_EXCEPTION_NAME}"))
_PYTHON_CRASH = ReportForm(start=lazy_re.compile(r"Fatal Python error: "), detail=lazy_re.compile(r'^ {2}File "[^/]'))
_CRASH = ReportForm(start=lazy_re.compile(rf"(?!Traceback|goroutine)(?:{FATAL_OUTPUT})", re.VERBOSE))
_RUST_TEST = ReportForm(start=_RUST_TEST_HEADING, detail=_ANY_LINE, end=_BLANK_LINE, is_heading=True)

FORMS_BY_RANK = (
    (
        _PYTEST,
        _GO_TEST,
        _GO_PANIC,
        _RUST_PANIC,
        _RUST_TEST_WITHOUT_PANIC,
        _WITH_AN_ARROW,
        _COMPILER,
        _JEST,
        _MOCHA,
        _NODE_TEST,
        _ESLINT,
    ),
    (_EXCEPTION, _EXCEPTION_IN_NODE_TEST_FILE, _PYTHON_CRASH, _CRASH, _RUST_TEST),
)
"""The second group is tried only if the first finds nothing, since tests that pass print errors too."""

SAYS_NOTHING = lazy_re.compile(
    r"""^[\s|^~+=_-]*+$                                                   # Rules, and marks under a line of code
      | ^\ {0,9}\d{1,6}\ \|$ | ^Caused\ by:$ | ^\ {1,20}(?:---\ (?:PASS|SKIP):|duration_ms:|failureType:)
      | ^\ {0,12}(?:at|File)\ .{0,300}(?:node:internal|node_modules|site-packages)     # Other people's code
      | ^Process\ completed\ with\ exit\ code | ^The\ process\ .{1,200}\ failed\ with\ exit\ code
      | ^npm\ (?:error|ERR!)(?:$|\ A\ complete\ log)
      | ^error:\ (?:could\ not\ compile|test\ failed,\ to\ rerun)""",
    re.VERBOSE,
)
WAS_STOPPED = lazy_re.compile(
    r"The operation was canceled|exceeded the maximum execution time|has timed out after|received a shutdown signal"
)
"""Finds the runner's word that it ended the step. What the step printed last then says more than any error in it."""
