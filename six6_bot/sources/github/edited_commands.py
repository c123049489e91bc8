"""Lets an edited comment count again if its command was refused, or if it was talk and is a command now."""

from six6_bot.protocol.outbox import Write
from six6_bot.protocol.signals import Signal
from six6_bot.protocol.talk import UNADDRESSED
from six6_bot.reading import Reading


def as_latest_version(reading: Reading, command: Signal) -> Signal:
    """Returns the command with a new id if it is to count again. Otherwise the journal knows its id, and drops it."""
    versions = _versions(reading, command.id)
    if not versions or _words_of(versions[-1]) == _words_of(command):
        return command
    became_a_command = UNADDRESSED in versions[-1].facts and not versions[-1].state and command.kind == "command"
    if not became_a_command and not was_refused(reading, versions[-1].id):
        return command
    return command.model_copy(update={"id": f"{command.id}:{len(versions) + 1}"})


def _versions(reading: Reading, command_id: str) -> list[Signal]:
    versions: list[Signal] = []
    version = reading.journal.get(command_id)
    while version:
        versions.append(version)
        version = reading.journal.get(f"{command_id}:{len(versions) + 1}")
    return versions


def _words_of(command: Signal) -> tuple[object, ...]:
    return command.state, command.excerpt, command.facts


def was_refused(reading: Reading, command_id: str) -> bool:
    """Says whether the bot turned the command down, or none of what it asked for could be done."""
    if any(write.refuses == command_id for write in reading.bot_writes):
        return True
    carrying_out = [write for write in reading.bot_writes if write.command == command_id]
    return bool(carrying_out) and all(map(_came_to_nothing, carrying_out))


def _came_to_nothing(write: Write) -> bool:
    return write.status in ("failed", "cancelled") and not write.in_doubt
