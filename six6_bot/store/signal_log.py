"""The signals, in arrival order, sharded by the day on which they arrived."""

from bisect import bisect_right
from datetime import datetime
from functools import cached_property

from six6_bot.protocol.signals import Signal
from six6_bot.store.disk import Store, decode
from six6_bot.store.files import CURSORS
from six6_bot.store.records import Lines

_SHARD_BYTES = 500_000


def shards(store: Store) -> list[Lines[Signal]]:
    return [Lines(name, Signal) for name in store.names("data/signals/*/*.jsonl")]


class SignalLog:
    """Reads nothing until it is asked, which keeps an idle run's cost apart from the length of the history."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.damaged: list[Lines[Signal]] = []

    def _read(self, shard: Lines[Signal]) -> list[Signal]:
        path = self._store.root / shard.name
        signals, damage = shard.parse(decode(self._store.read_committed(shard.name)) if path.exists() else "")
        if damage and shard not in self.damaged:
            self.damaged.append(shard)
        return signals

    @cached_property
    def head(self) -> int:
        last = [signal.seq for shard in shards(self._store)[-1:] for signal in self._read(shard)]
        return max([CURSORS.load(self._store).head, *last])

    @cached_property
    def _signals(self) -> list[Signal]:
        signals = (signal for shard in shards(self._store) for signal in self._read(shard))
        return sorted(signals, key=lambda signal: signal.seq)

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
        """A reader that is only a little behind need not pay for the whole history."""
        signals: list[Signal] = []
        for shard in reversed(shards(self._store)):
            signals += self._read(shard)
            if sum(signal.seq > seq for signal in signals) >= self.head - seq:
                break
        return sorted(signals, key=lambda signal: signal.seq)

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
            fitting = 0
            while fitting < len(lines) and room > 0:
                room -= len(lines[fitting].encode(errors="replace")) + 1
                fitting += 1
            self._store.append(name, lines[:fitting])
            lines = lines[fitting:]
