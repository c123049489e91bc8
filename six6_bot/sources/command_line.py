"""Hands a run the comment command that its user has typed on the command line, as in `six6 mute`."""

from dataclasses import dataclass

from six6_bot.protocol.signals import Signal
from six6_bot.reading import Reading
from six6_bot.sources.hearing import as_talk, with_command
from six6_bot.text.commands import ParsedCommand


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
        )
        signal = with_command(signal, ParsedCommand(self.name, self.argument))
        is_talk = self.name in ("ask", "do") and reading.has_model and self.argument.strip()
        reading.signals.append(as_talk(signal, self.argument) if is_talk else signal)
