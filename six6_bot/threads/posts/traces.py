"""Finds what a failing program has printed: that it died, its error lines, and its stack frames."""

import re

from six6_bot.text import lazy_re
from six6_bot.text.inert import one_line

_LONGEST_LINE = 160
_LONGEST_LINE_READ = 400
_MOST_LINES_READ = 300
_MOST_ERROR_LINES = 2
_MOST_FRAMES = 8

# The patterns are verbose, so a space that counts is escaped.
FATAL_OUTPUT = r"""
    # Unix, C and C++, and their sanitizers
      Segmentation\ fault | SIG(?:SEGV|ABRT|BUS|ILL|FPE) | core\ dumped | Bus\ error | Illegal\ instruction
    | Abort\ trap | (?:Address|Thread|Memory|UndefinedBehavior)Sanitizer | stack\ smashing\ detected
    | Assertion\ .{1,160}\ failed | Assertion\ failed:\ \( | terminate\ called
    | terminating\ (?:with|due\ to)\ uncaught
    | double\ free\ or\ corruption | (?:free|malloc|realloc)\(\):\ (?:invalid|corrupted|double|unaligned)
    | exit(?:ed)?\ (?:with\ )?(?:code|status):?\ 13[49]
    # Windows, macOS and Swift
    | 0x[Cc]0000(?:005|409|0[Ff][Dd]) | EXCEPTION_ACCESS_VIOLATION | EXC_(?:BAD_ACCESS|BAD_INSTRUCTION|CRASH)
    | Fatal\ error:\ (?:Unexpectedly|Index|Uncaught|Allowed\ memory) | Terminating\ app\ due\ to
    # Rust and Go
    | panicked\ at | has\ overflowed\ its\ stack | fatal\ runtime\ error | internal\ compiler\ error
    | panic:\ runtime\ error | goroutine\ \d+\ \[running\] | fatal\ error:\ (?:all\ goroutines|concurrent\ map|runtime)
    # Python, Java, Android, .NET, Node, Ruby and Erlang
    | Fatal\ Python\ error | Traceback\ \(most\ recent\ call\ last\) | Exception\ in\ thread\ "
    | A\ fatal\ error\ has\ been\ detected | FATAL\ EXCEPTION | Fatal\ signal\ \d | Unhandled\ [Ee]xception[.:]
    | FATAL\ ERROR: | triggerUncaughtException | Unhandled\ 'error'\ event | \[BUG\]\ (?:Seg|Bus|Illegal|rb_)
    | Crash\ dump\ is\ being\ written
"""
_FATAL_LINE = lazy_re.compile(FATAL_OUTPUT, re.VERBOSE)
_ERROR_LINE = lazy_re.compile(r"""(?x)
    (?i:\b(?:error|exception|fatal|panic)\b(?:\[\w{1,9}\])?:\ \S) | [A-Z]\w{1,40}(?:Error|Exception):\ \S
    | \bE\d{2,4}:\ \S""")
_NAME = r"[A-Za-z_][\w$]{0,80}(?:(?:::|\.|/)[A-Za-z_<(][\w$<>*()]{0,80}){0,8}"
_FRAME = lazy_re.compile(rf"""(?x)
    # Debuggers, sanitizers and macOS, with an address
      ^\W{{0,9}}(?:frame\ )?\#?\d{{1,3}}:?\ {{1,30}}(?:\S{{1,60}}\ {{1,30}})?0x[0-9a-f]{{1,16}}\ (?:in\ |-\ )?+
      (?:\S{{1,40}}`)?+({_NAME})
    # gdb with no address, and Rust
    | ^\s{{0,12}}(?:\#\d{{1,3}}\ {{1,3}}|\d{{1,3}}:\ )({_NAME})(?:\ \(|\s{{0,3}}$)
    # Java, JavaScript and .NET
    | ^\s{{0,12}}at\ (?:async\ |new\ )?({_NAME})\ ?\(
    # Python, then Lua and Ruby
    | ,\ line\ \d{{1,7}},\ in\ ({_NAME})
    | :\d{{1,7}}:\ ?in\ (?:function\ )?[`']({_NAME})
    # Go
    | ^(?:\S{{0,100}}/)?(\w{{1,40}}\.(?:\(\*?\w{{1,60}}\)\.)?\w{{1,60}})\((?:0x|\{{|\.\.\.|\)$)
""")
_FRAME_OF_THE_RUNTIME = lazy_re.compile(r"""(?ix)^_ | ^(?:std|core|alloc|rt|sys|java|runtime|system|node)(?:::|\.)
    | ^(?:main|abort|raise|assert|error|x?pcall)$ | pthread | unwind | backtrace | panic""")


def fatal_line(text: str) -> str:
    """Returns the first line, wherever it is, with which a common runtime says that a program has died."""
    for line in _lines(text):
        if match := _FATAL_LINE.search(line):
            start = max(0, match.start() - _LONGEST_LINE // 4)
            return one_line(line[start : match.end() + _LONGEST_LINE // 4])
    return ""


def trace(text: str) -> str:
    """Returns the first error lines and the names in the first stack frames, which two reports of one fault share."""
    errors: dict[str, None] = {}
    frames: dict[str, None] = {}
    for whole_line in _lines(text)[:_MOST_LINES_READ]:
        line = whole_line[:_LONGEST_LINE_READ]
        if frame := _FRAME.search(line):
            name = frame[frame.lastindex or 0]
            if not _FRAME_OF_THE_RUNTIME.search(name):
                frames[_last_parts(name)] = None
        elif _ERROR_LINE.search(line) or _FATAL_LINE.search(line):
            errors[_without_folders(one_line(line))[:_LONGEST_LINE]] = None
    return " ".join([*list(errors)[:_MOST_ERROR_LINES], *list(frames)[:_MOST_FRAMES]])


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if not line.lstrip().startswith(">")]


def _last_parts(name: str) -> str:
    """Turns `org.teapot.Timer.reset` or `teapot::timer::reset::h1a2b3c` into `Timer.reset` or `timer.reset`."""
    parts = [part for part in re.split(r"\W+", name) if part and not re.fullmatch(r"h\D*\d\D*\d\w*", part)]
    return ".".join(parts[-2:])


def _without_folders(line: str) -> str:
    """Keeps only the file's name of each path, since the folders are those of the reporter's machine."""
    return " ".join(re.split(r"[/\\]", word)[-1] for word in line.split())
