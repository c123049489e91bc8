"""Runs a command that the owner listed, and reads its output.

New words in the output are a signal. A number that moves is one only when it crosses the command's threshold.

A number must come back by 2% of the threshold, so that one which hovers there gives only one line.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.settings import Command
from six6_bot.protocol.signals import Signal, SignalKind
from six6_bot.reading import Reading
from six6_bot.text import lazy_re
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_text

OUTPUT = SignalKind(name="output", noun="command output", seen_by=("watcher",), lasting_state="over")
KINDS = (OUTPUT,)

_NUMBER = r"(?<![\w.])-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:[eE][-+]?\d{1,3}(?!\w))?"
_UNIT = r"%|[kmgtp]i?b?|bytes?|[mn]?s|h|d|[ap]m|(?:sec|second|min|minute|hr|hour|day|week|month|year|user)s?"
_DAY_OR_MONTH = (
    r"(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6},?\s(?=[a-z]{0,9}\s?\d)"
)
_QUANTITIES = lazy_re.compile(rf"(?i)(?:(?:\b{_DAY_OR_MONTH})*[-+]?\d[\d.,:/-]*\s?(?:(?:{_UNIT})(?![a-z]))?[\s,]*)+")
"""Matches a run of numbers, dates and times, with their units."""
_HEX_ID = lazy_re.compile(
    r"""(?<![a-z0-9])(?:
          [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}  # A UUID.
        | [0-9a-f]{2}(?::[0-9a-f]{2}){5,}              # A MAC address or a fingerprint.
        | 0x[0-9a-f]+
        | g?(?=[a-f]{0,7}\d)[0-9a-f]{6,}               # A hash. `git describe` puts a g before it.
        | [0-9a-f]{8,}                                 # With no digit it must be longer than a word like "defaced".
    )(?![a-z0-9])""",
    re.IGNORECASE | re.VERBOSE,
)
_MARGIN = 0.02
"""A number must come back by this share of its threshold, or one that hovers there would be news at every run."""
_LONGEST_EXCERPT = 600


@dataclass(frozen=True)
class CommandSense:
    """Reads one command. The cursor's keys are the shapes of its lines, or of those past the threshold."""

    run: Callable[[Command, float], str]
    """Runs a command for so many seconds at most, and returns what it printed."""
    command: Command

    @property
    def _name(self) -> str:
        return f"command {self.command.name}"

    @property
    def _has_threshold(self) -> bool:
        return self.command.above is not None or self.command.below is not None

    def read(self, reading: Reading) -> None:
        """Runs the command, and adds a signal if this is its first run or its output has changed."""
        with reading.source(self._name, "output"):
            lines = self._run(reading)
            cursor = reading.cursor(self._name, "output")
            is_first_run = cursor.backfilling
            previous = set(cursor.seen)
            if self._has_threshold:
                present = lines_past_threshold(self.command, lines, previous)
            else:
                present = {shape(line): line for line in lines}
            cursor.seen = dict.fromkeys(present, "")
            cursor.backfilling = False
            reading.cursors.holds_private = True
            if is_first_run or previous != present.keys():
                state, notable_lines = self._describe_change(present, previous)
                signal = self._signal(reading, state, notable_lines, lines)
                # A number that is past its threshold matters even the first time.
                signal.background = is_first_run and state != "over"
                reading.signals.append(signal)

    def _run(self, reading: Reading) -> list[str]:
        """Returns the lines that the command prints, without blank lines and with single spaces."""
        reading.count_request()
        seconds = min(self.command.timeout.total_seconds(), reading.deadline.left)
        output = outside_text(self.run(self.command, seconds))
        lines = [" ".join(line.split()) for line in output.split("\n")]
        return [line for line in lines if line]

    def _describe_change(self, present: dict[str, str], previous: set[str]) -> tuple[str, list[str]]:
        """Returns the signal's state, and the lines that are past the threshold or else new."""
        if self._has_threshold:
            state = "over" if present else "within"
            return state, list(present.values())
        new_lines = [line for key, line in present.items() if key not in previous]
        state = "changed" if new_lines else "shorter"
        return state, new_lines

    def _signal(self, reading: Reading, state: str, notable_lines: list[str], lines: list[str]) -> Signal:
        return Signal(
            id=f"{self._name}:{digest(*lines, reading.now, length=12)}",
            kind=OUTPUT.name,
            at=reading.now,
            repo=self._name,
            subject=f"{self._name}:output",
            trust="bot",
            title=self.command.name,
            excerpt=shorten("; ".join(notable_lines or lines), _LONGEST_EXCERPT),
            state=state,
        )


def shape(line: str) -> str:
    """Returns a digest that is the same for two lines that differ only in their numbers, units, dates and hex ids."""
    # An id becomes a number, since a hash can by chance be all digits.
    without_quantities = _QUANTITIES.sub("#", _HEX_ID.sub("0", line))
    without_plurals = re.sub(r"(#[a-z]+)s\b", r"\1", without_quantities)
    return digest(without_plurals, length=10)


def lines_past_threshold(command: Command, lines: list[str], previous: set[str]) -> dict[str, str]:
    """Returns the lines whose number is past the threshold. `previous` holds the keys of the last run's result.

    A key is the line's shape, and its position among the lines of that shape.
    """
    has_percentages = any("%" in line for line in lines)
    lines_by_shape = Counter[str]()
    past = {}
    for line in lines:
        numbers = _numbers_to_compare(command, line, has_percentages=has_percentages)
        if not numbers:
            continue
        line_shape = shape(line)
        lines_by_shape[line_shape] += 1
        key = f"{line_shape}.{lines_by_shape[line_shape]}"
        margin = _MARGIN if key in previous else 0.0
        if _is_past(command, numbers, margin):
            past[key] = line
    if not lines_by_shape:
        raise Six6Error("It printed no number to compare with its threshold", "Check its `number` pattern.")
    return past


def _numbers_to_compare(command: Command, line: str, *, has_percentages: bool) -> list[float]:
    """Returns what the owner's pattern matches, or else the percentages, or else the line's last number."""
    if command.number:
        matches = _find_numbers(command.number, line)
    elif has_percentages:
        matches = _find_numbers(rf"({_NUMBER})%", line)
    else:
        matches = _find_numbers(_NUMBER, _HEX_ID.sub(_keep_if_quantity, line))[-1:]
    return [float(text.replace(",", "")) for text in matches]


def _keep_if_quantity(hex_id: re.Match[str]) -> str:
    """Drops a hex id, whose first digits would pass for a number. "1048576B" and "1.048576e6" only look like one."""
    is_fraction = hex_id.string.endswith(".", 0, hex_id.start())
    quantity = r"(?i)\d+(?:[bd]|e\d*)?" if is_fraction else r"(?i)\d+[bd]?"
    return hex_id[0] if re.fullmatch(quantity, hex_id[0]) else ""


def _find_numbers(pattern: str, line: str) -> list[str]:
    return [text for text in re.findall(pattern, line) if re.fullmatch(_NUMBER, text)]


def _is_past(command: Command, numbers: list[float], margin: float) -> bool:
    if command.above is not None and max(numbers) > command.above - abs(command.above) * margin:
        return True
    return command.below is not None and min(numbers) < command.below + abs(command.below) * margin
