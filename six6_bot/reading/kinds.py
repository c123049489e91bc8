"""Defines `SignalKind`, with which a sense tells the rest of the bot how to treat its signals."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from six6_bot.protocol.signals import Signal


def label_by_number(signal: Signal) -> str:
    """Returns the kind and the number, such as "run 12"."""
    return f"{signal.kind} {signal.number}"


@dataclass(frozen=True, kw_only=True)
class SignalKind:
    """One kind of signal. With the defaults, it is stored and can be recalled, and no model is shown it."""

    name: str
    """The value of `Signal.kind`. It is stored, so it must never change."""
    noun: str
    """What the log calls one, as in "Read 2 pull requests". The plural adds an s."""
    label: Callable[[Signal], str] = attrgetter("title")
    """Returns how a person refers to one. A signal about an issue or pull request is always "#12" instead."""
    seen_by: tuple[str, ...] = ()
    """Those of `THINKING_THREADS` whose models are shown it."""
    is_routine: bool = False
    """Many arrive and few matter, so they are the first to be left out of a full prompt."""
    due_has_time: bool = False
    """Its `due` is a time of day, and not just a date."""
    lasting_state: str | None = None
    """While a subject is in this state, its signals stay in the working set, however old they are."""
    read_by_daydream: bool = False
    read_by_meditation: bool = False
