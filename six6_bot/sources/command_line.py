"""Hands a run the comment command that its user has typed on the command line, as in `six6 mute`."""

from dataclasses import dataclass

from six6_bot.protocol.signals import Signal
from six6_bot.reading.reading import Reading
from six6_bot.sources.payloads import command_facts
from six6_bot.text.commands import ParsedCommand
from six6_bot.text.inert import one_line


@dataclass(frozen=True)
class TypedCommand:
    """A sense that gives one signal. Whoever can run the bot is a writer, and the signal is on no issue."""

    name: str
    argument: str
    user: str
    home: str
    key: str
    """Tells it from the same words typed again. It stays the same if the run has to start over."""

    @property
    def signal_id(self) -> str:
        return f"{self.home}:command:{self.key}"

    def read(self, reading: Reading) -> None:
        signal = Signal(
            id=self.signal_id,
            kind="command",
            at=reading.now,
            repo=self.home,
            subject=self.signal_id,
            actor=self.user,
            trust="writer",
            state=self.name,
            excerpt=one_line(self.argument),
            facts=command_facts(ParsedCommand(self.name, self.argument)),
        )
        reading.signals.append(signal)
