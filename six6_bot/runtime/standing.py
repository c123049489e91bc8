"""Keeps the last signal of whatever still stands, such as an open alert, so that a run sees it however old it is."""

from six6_bot.protocol.signals import Signal
from six6_bot.sources.registry import kind_of
from six6_bot.store.disk import Store
from six6_bot.store.files import STANDING


def keep_standing(store: Store, new_signals: list[Signal]) -> None:
    lasting = [signal for signal in new_signals if kind_of(signal).lasting_state]
    if lasting:
        latest = {(signal.kind, signal.subject): signal for signal in [*STANDING.view(store), *lasting]}
        STANDING.save(store, [signal for signal in latest.values() if signal.state == kind_of(signal).lasting_state])
