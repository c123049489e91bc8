"""The output of a command that the owner listed. New words are a change, and a number is one only at its threshold."""

import re
from dataclasses import dataclass

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Commands
from six6_bot.protocol.settings import Command
from six6_bot.protocol.signals import Signal
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.reading import Reading
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import printable

OUTPUT = SignalKind(name="output", noun="command output", seen_by=("watcher",), lasting_state="over")
KINDS = (OUTPUT,)

_NUMBER = r"(?<![\w.])-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
_UNIT = r"%|[kmgtp]i?b?|bytes?|[mn]?s|h|d|[ap]m|(?:sec|second|min|minute|hr|hour|day|week|month|year|user)s?"
_CALENDAR = (
    r"(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6},?\s(?=[a-z]{0,9}\s?\d)"
)
_DRIFTING = re.compile(rf"(?i)(?:(?:\b{_CALENDAR})*[-+]?\d[\d.,:/-]*\s?(?:(?:{_UNIT})(?![a-z]))?[\s,]*)+")
_MARGIN = 0.02
"""A number must come back this far, or one that hovers at its threshold would be news at every run."""


@dataclass(frozen=True)
class CommandSense:
    commands: Commands
    command: Command

    def read(self, reading: Reading) -> None:
        command, name = self.command, f"command {self.command.name}"
        with reading.source(name, "output"):
            reading.spend()
            seconds = min(command.timeout.total_seconds(), reading.deadline.left)
            lines = [
                " ".join(line.split())
                for line in printable(self.commands(command.run, command.env, seconds)).split("\n")
            ]
            lines = [line for line in lines if line]
            has_threshold = command.above is not None or command.below is not None
            cursor = reading.cursor(name, "output")
            first, before = cursor.backfilling, set(cursor.seen)
            present = past_threshold(command, lines, before) if has_threshold else {shape(line): line for line in lines}
            cursor.seen, cursor.backfilling = dict.fromkeys(present, ""), False
            reading.cursors.holds_private = True
            if first or before != present.keys():
                state = ("over" if present else "within") if has_threshold else "changed"
                new = [line for key, line in present.items() if has_threshold or key not in before]
                reading.signals.append(self._signal(name, reading, state, new, lines, first and state != "over"))

    def _signal(self, name: str, reading: Reading, state: str, new: list[str], lines: list[str], first: bool) -> Signal:
        return Signal(
            id=f"{name}:{digest(*lines, reading.now, length=12)}",
            kind="output",
            at=reading.now,
            repo=name,
            subject=f"{name}:output",
            trust="bot",
            title=self.command.name,
            excerpt=shorten("; ".join(new or lines), 600),
            state=state if new or state != "changed" else "shorter",
            background=first,
        )


def shape(line: str) -> str:
    """The same for two lines that differ only in their numbers, units and dates."""
    return digest(re.sub(r"(#[a-z]+)s\b", r"\1", _DRIFTING.sub("#", line)), length=10)


def past_threshold(command: Command, lines: list[str], before: set[str]) -> dict[str, str]:
    """The lines whose number is past the threshold, by their shape and their place among lines of that shape."""
    percentages = any("%" in line for line in lines)
    pattern = command.number or rf"({_NUMBER}){'%' * percentages}"
    past: dict[str, str] = {}
    shapes = []
    for line in lines:
        found = [text for text in re.findall(pattern, line) if re.fullmatch(_NUMBER, text)]
        if not (
            numbers := [float(text.replace(",", "")) for text in found[0 if command.number or percentages else -1 :]]
        ):
            continue
        shapes.append(shape(line))
        key = f"{shapes[-1]}.{shapes.count(shapes[-1])}"
        margin = _MARGIN * (key in before)
        above = command.above is not None and max(numbers) > command.above - abs(command.above) * margin
        below = command.below is not None and min(numbers) < command.below + abs(command.below) * margin
        past |= {key: line} if above or below else {}
    if not shapes:
        raise Six6Error("It printed no number to compare with its threshold", "Check its `number` pattern.")
    return past
