"""The signals, in arrival order, sharded by the day on which they arrived."""

from bisect import bisect_right
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from six6_bot.protocol.signals import Signal
from six6_bot.store.disk import Store, decode
from six6_bot.store.files import CARRIED, CURSORS, RECENT_SHARDS
from six6_bot.store.records import Lines

_SHARD_BYTES = 500_000


def shards(store: Store) -> list[Lines[Signal]]:
    return [Lines(name, Signal) for name in store.names("data/signals/*/*.jsonl")]


def all_signals(store: Store) -> list[Signal]:
    store.prefetch(shard.name for shard in shards(store))
    return [signal for shard in shards(store) for signal in shard.load(store)]


class SignalLog:
    """The working set: the newer shards, and what was carried over from the older ones.

    It reads nothing until it is asked, so an idle run pays for none of it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.damaged: list[Lines[Signal]] = []
        self.began_a_shard = False

    def read(self, shard: Lines[Signal]) -> list[Signal]:
        text = ""
        with suppress(FileNotFoundError):
            text = decode(self._store.read_committed(shard.name))
        signals, damage = shard.parse(text)
        if damage and shard not in self.damaged:
            self.damaged.append(shard)
        return signals

    def working_shards(self) -> list[Lines[Signal]]:
        first = CURSORS.view(self._store).working_from
        return [shard for shard in shards(self._store) if shard.name >= first]

    def start_over(self) -> None:
        for name in ("horizon", "_signals", "_by_id"):
            vars(self).pop(name, None)

    @cached_property
    def horizon(self) -> datetime | None:
        """The talk from before this is not all in the working set."""
        return CURSORS.view(self._store).horizon

    @cached_property
    def head(self) -> int:
        last = [signal.seq for shard in shards(self._store)[-1:] for signal in self.read(shard)]
        return max([CURSORS.view(self._store).head, *last])

    @cached_property
    def _signals(self) -> list[Signal]:
        working = self.working_shards()
        self._store.prefetch(shard.name for shard in working)
        found = {signal.id: signal for shard in [CARRIED, *working] for signal in self.read(shard)}
        return sorted(found.values(), key=lambda signal: signal.seq)

    @cached_property
    def _by_id(self) -> dict[str, Signal]:
        return {signal.id: signal for signal in self._signals}

    def get(self, signal_id: str) -> Signal | None:
        return self._by_id.get(signal_id)

    def after(self, seq: int) -> list[Signal]:
        if seq >= self.head:
            return []
        signals = self._signals if "_signals" in vars(self) else self._tail(seq)
        return signals[bisect_right(signals, seq, key=lambda signal: signal.seq) :]

    def _tail(self, seq: int) -> list[Signal]:
        """A reader that is only a little behind need not pay for the whole working set."""
        signals: list[Signal] = []
        for shard in reversed(shards(self._store)[-RECENT_SHARDS:] if seq else []):
            signals += self.read(shard)
            if sum(signal.seq > seq for signal in signals) >= self.head - seq:
                return sorted(signals, key=lambda signal: signal.seq)
        return self._signals

    def add(self, signals: list[Signal], now: datetime) -> list[Signal]:
        """Stages the signals that are new, and returns them. The caller must commit."""
        new = []
        for signal in signals:
            if signal.id not in self._by_id:
                self.head += 1
                signal.seq = self.head
                self._by_id[signal.id] = signal
                self._signals.append(signal)
                new.append(signal)
        self._write([signal.as_line() for signal in new], now)
        return new

    def _write(self, lines: list[str], now: datetime) -> None:
        part = 0
        while lines:
            part += 1
            name = f"data/signals/{now:%Y-%m}/{now:%Y-%m-%d}-{part:03}.jsonl"
            room = _SHARD_BYTES - len(self._store.read_bytes(name) or b"")
            fitting, self.began_a_shard = 0, self.began_a_shard or room == _SHARD_BYTES
            while fitting < len(lines) and room > 0:
                room -= len(lines[fitting].encode(errors="replace")) + 1
                fitting += 1
            self._store.append(name, lines[:fitting])
            lines = lines[fitting:]
