"""Gathers the kinds of signal that the senses declare.

To add a sense, write its file, list that file here, and build it in `cli/sense_wiring.py`.
"""

from collections.abc import Iterable

from six6_bot.ci import news as ci_news
from six6_bot.protocol.signals import Signal, SignalKind
from six6_bot.sources import calendar, command, feed, git, git_refs, notes, observations
from six6_bot.sources.github import announcements, comments, threads, thumbs
from six6_bot.threads.event import News


def index_by_name(kinds: Iterable[SignalKind]) -> dict[str, SignalKind]:
    """Returns the kinds by name, and refuses a name that is declared twice."""
    by_name: dict[str, SignalKind] = {}
    for kind in kinds:
        if kind.name in by_name:
            raise ValueError(f"The kind of signal {kind.name!r} is declared twice. Give one of them another name.")
        by_name[kind.name] = kind
    return by_name


_OF_GITHUB = (announcements, ci_news, comments, threads, thumbs)
_OTHERS = (calendar, command, feed, git, git_refs, notes, observations)
KINDS = index_by_name(kind for module in _OF_GITHUB + _OTHERS for kind in module.KINDS)


def kind_of(signal: News) -> SignalKind:
    """Returns the signal's kind. One that no sense declares, perhaps from a later release, gets the defaults."""
    if signal.kind == "closed" and signal.state == "merged":
        return threads.MERGE
    if signal.kind in KINDS:
        return KINDS[signal.kind]
    return SignalKind(name=signal.kind, noun=signal.kind, label=lambda unknown: unknown.title or unknown.subject)


def label_of(signal: Signal) -> str:
    """Returns how a person refers to a signal that is not about an issue or pull request."""
    return kind_of(signal).label(signal)
