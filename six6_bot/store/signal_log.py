"""Keeps the signals in arrival order, in shards: files that are named for the day of arrival."""

from bisect import bisect_right
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from six6_bot.protocol.signals import Signal
from six6_bot.store.disk import Store
from six6_bot.store.files import CARRIED, CURSORS, RECENT_SHARDS
from six6_bot.store.records import Lines

_SHARD_BYTES = 500_000


def shards(store: Store) -> list[Lines[Signal]]:
    """Returns every shard, oldest first."""
    return [Lines(name, Signal) for name in store.names("data/signals/*/*.jsonl")]


def all_signals(store: Store) -> list[Signal]:
    """Fetches and returns every signal, including those that have left the working set."""
    store.prefetch(shard.name for shard in shards(store))
    return [signal for shard in shards(store) for signal in shard.load(store)]


class SignalLog:
    """The working set: the newer shards, and what was carried over from the older ones.

    It reads nothing until it is asked, so an idle run pays for none of it.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.damaged: list[Lines[Signal]] = []
        self.began_a_shard = False

    def read(self, shard: Lines[Signal]) -> list[Signal]:
        """Returns a shard's committed signals, and lists the shard in `damaged` if a line cannot be read."""
        data = b""
        with suppress(FileNotFoundError):
            data = self.store.read_committed(shard.name)
        signals, damage = shard.parse(data)
        if damage and shard not in self.damaged:
            self.damaged.append(shard)
        return signals

    def working_shards(self) -> list[Lines[Signal]]:
        """Returns the shards of the working set, oldest first."""
        first = CURSORS.view(self.store).working_from
        return [shard for shard in shards(self.store) if shard.name >= first]

    def start_over(self) -> None:
        """Drops the cached working set, so that it is read again."""
        for cached_name in ("horizon", "carried_subjects", "_signals", "_by_id"):
            vars(self).pop(cached_name, None)

    @cached_property
    def horizon(self) -> datetime | None:
        """The time before which the working set lacks signals, or None if it has them all."""
        return CURSORS.view(self.store).horizon

    @cached_property
    def carried_subjects(self) -> set[str]:
        """The subjects whose signals from before the horizon are still in the working set."""
        return {signal.subject for signal in self.read(CARRIED)}

    @cached_property
    def head(self) -> int:
        """The highest sequence number that a signal has been given."""
        all_shards = shards(self.store)
        newest_signals = self.read(all_shards[-1]) if all_shards else []
        return max([CURSORS.view(self.store).head, *(signal.seq for signal in newest_signals)])

    @cached_property
    def _signals(self) -> list[Signal]:
        working = self.working_shards()
        self.store.prefetch(shard.name for shard in working)
        by_id = {signal.id: signal for shard in [CARRIED, *working] for signal in self.read(shard)}
        return sorted(by_id.values(), key=lambda signal: signal.seq)

    @cached_property
    def _by_id(self) -> dict[str, Signal]:
        return {signal.id: signal for signal in self._signals}

    def get(self, signal_id: str) -> Signal | None:
        """Returns the signal with this id, if it is in the working set."""
        return self._by_id.get(signal_id)

    def after(self, seq: int) -> list[Signal]:
        """Returns the signals whose sequence number is higher than `seq`, in order."""
        if seq >= self.head:
            return []
        is_loaded = "_signals" in vars(self)
        signals = self._signals if is_loaded or seq == 0 else self._read_back_to(seq)
        start = bisect_right(signals, seq, key=lambda signal: signal.seq)
        return signals[start:]

    def _read_back_to(self, seq: int) -> list[Signal]:
        """Returns at least the signals after `seq`, from the newest shards alone if they have them all.

        A reader that is only a little behind need not pay for the whole working set.
        """
        signals: list[Signal] = []
        for shard in reversed(shards(self.store)[-RECENT_SHARDS:]):
            signals += self.read(shard)
            newer = [signal for signal in signals if signal.seq > seq]
            if len(newer) >= self.head - seq:
                return sorted(signals, key=lambda signal: signal.seq)
        return self._signals

    def add(self, signals: list[Signal], now: datetime) -> list[Signal]:
        """Numbers and stages the signals that are new, and returns them. The caller must commit."""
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
        """Appends lines to the day's shards, and starts another whenever one is full."""
        part = 0
        while lines:
            part += 1
            name = f"data/signals/{now:%Y-%m}/{now:%Y-%m-%d}-{part:03}.jsonl"
            size = len(self.store.read_bytes(name) or b"")
            if size == 0:
                self.began_a_shard = True
            count = _lines_to_fill(lines, room=_SHARD_BYTES - size)
            self.store.append(name, lines[:count])
            lines = lines[count:]


def _lines_to_fill(lines: list[str], room: int) -> int:
    """Returns how many of the lines it takes to use up `room` bytes. The last of them may run over."""
    count = 0
    while count < len(lines) and room > 0:
        room -= len(lines[count].encode(errors="replace")) + len("\n")
        count += 1
    return count
