"""Makes one signal of a close that is read twice: from the issue's `closed_at`, and from its event.

The event is often a second later, so the two cannot be matched by their ids alone. A merge has a third account: an
event of its own, which is the one that is kept.
"""

from six6_bot.protocol.signals import Signal
from six6_bot.senses.overlap import SECOND
from six6_bot.senses.payloads import close_id
from six6_bot.store.signal_log import SignalLog

_LAGS = [seconds * SECOND for seconds in range(4)]


def drop_repeated_closes(signals: list[Signal], log: SignalLog) -> list[Signal]:
    """Returns the signals without the second reading of any close. Of two new ones the event stays: it says who."""
    merges = {signal.subject: signal for signal in signals if signal.state == "merged" and signal.actor}
    signals = [signal for signal in signals if not _is_close_by_merge(signal, merges.get(signal.subject), log)]
    new_event_ids = {signal.id for signal in signals if signal.kind == "closed" and signal.actor}
    return [signal for signal in signals if signal.kind != "closed" or not _is_repeat(signal, new_event_ids, log)]


def _is_close_by_merge(signal: Signal, new_merge: Signal | None, log: SignalLog) -> bool:
    if signal.kind != "closed" or signal is new_merge:
        return False
    merges = [new_merge, *(log.get(close_id(signal.subject, signal.at - lag)) for lag in _LAGS)]
    return any(merge and merge.state == "merged" and abs(merge.at - signal.at) <= _LAGS[-1] for merge in merges)


def _is_repeat(closing: Signal, new_event_ids: set[str], log: SignalLog) -> bool:
    is_event = bool(closing.actor)
    if is_event:
        stored = [log.get(close_id(closing.subject, closing.at - lag)) for lag in _LAGS]
        return any(earlier and not earlier.actor for earlier in stored)
    event_ids = [close_id(closing.subject, closing.at + lag) for lag in _LAGS]
    return any(event_id in new_event_ids or log.get(event_id) for event_id in event_ids)
