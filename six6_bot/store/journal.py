"""The journal: the signals in the order of their arrival, in files that are named for the day on which they came."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from six6_bot.protocol.signals import Signal
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, RECENT_SHARDS, STANDING
from six6_bot.store.records import Lines

_SHARD_BYTES = 500_000
_MOST_SIGNALS_READ = 15_000
"""A run reads back until it has this many. `recall` and `why` read all."""
_SHARDS_FETCHED_AT_ONCE = 100


def shards(store: Store) -> list[Lines[Signal]]:
    """Returns every file of the journal, oldest first."""
    return [Lines(name, Signal) for name in store.names("data/signals/*/*.jsonl")]


def all_signals(store: Store) -> list[Signal]:
    """Fetches and returns every signal, however old."""
    store.prefetch(shard.name for shard in shards(store))
    return [signal for shard in shards(store) for signal in shard.load(store)]


class Journal:
    """The newer signals, and the older ones that still stand. It reads nothing until it is asked."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.damaged: list[Lines[Signal]] = []
        self.began_a_month = False
        self._head: int | None = None
        self._is_loaded = False
        self._horizon: datetime | None = None
        self._signals: list[Signal] = []
        self._by_id: dict[str, Signal] = {}
        self._by_subject: dict[str, list[Signal]] = defaultdict(list)
        self._histories: dict[str, dict[str, list[Signal]]] = defaultdict(lambda: defaultdict(list))

    @property
    def head(self) -> int:
        """The highest sequence number that a signal has been given."""
        if self._head is None:
            newest = [signal.seq for shard in shards(self.store)[-1:] for signal in self._read(shard)]
            self._head = max([CURSORS.view(self.store).head, *newest])
        return self._head

    @property
    def horizon(self) -> datetime | None:
        """The time before which signals may have arrived that a run no longer reads."""
        self._load()
        return self._horizon

    def get(self, signal_id: str) -> Signal | None:
        self._load()
        return self._by_id.get(signal_id)

    def about(self, subject: str) -> list[Signal]:
        self._load()
        return self._by_subject.get(subject, [])

    def histories(self, kind: str) -> list[list[Signal]]:
        """Returns a list of signals for each subject of this kind, such as each milestone. Threads have none."""
        self._load()
        return list(self._histories[kind].values())

    def latest(self, kind: str) -> list[Signal]:
        """Returns the last signal of each subject of this kind."""
        return [history[-1] for history in self.histories(kind)]

    def after(self, seq: int) -> list[Signal]:
        """Returns the signals whose sequence number is higher than `seq`, in order."""
        if seq >= self.head:
            return []
        if not self._is_loaded:
            # A reader that is only a little behind need not pay for all of them.
            recent = [signal for shard in shards(self.store)[-RECENT_SHARDS:] for signal in self._read(shard)]
            newer = [signal for signal in recent if signal.seq > seq]
            if len(newer) >= self.head - seq:
                return sorted(newer, key=lambda signal: signal.seq)
        self._load()
        return self._signals[bisect_right(self._signals, seq, key=lambda signal: signal.seq) :]

    def add(self, signals: list[Signal], now: datetime) -> list[Signal]:
        """Numbers and stages the signals that are new, and returns them."""
        new = []
        for signal in signals:
            if self.get(signal.id) is None:
                self._head = self.head + 1
                signal.seq = self._head
                self._index(signal)
                new.append(signal)
        self._write([signal.as_line() for signal in new], now)
        return new

    def remove(self, is_unwanted: Callable[[Signal], bool]) -> None:
        """Stages the journal without these signals, however old they are. The others keep their numbers."""
        self._head = self.head
        self.store.prefetch(shard.name for shard in shards(self.store))
        for file in [STANDING, *shards(self.store)]:
            signals = file.load(self.store)
            if any(map(is_unwanted, signals)):
                file.save(self.store, [signal for signal in signals if not is_unwanted(signal)])
        self._is_loaded = False
        for index in (self._signals, self._by_id, self._by_subject, self._histories):
            index.clear()

    def _load(self) -> None:
        if self._is_loaded:
            return
        self._is_loaded = True
        by_id: dict[str, Signal] = {}
        for shard in self._newest_first():
            by_id |= {signal.id: signal for signal in self._read(shard)}
            if len(by_id) >= _MOST_SIGNALS_READ and shard.name.endswith("-001.jsonl"):  # Days are read whole.
                day = shard.name.rpartition("/")[2][: len("YYYY-MM-DD")]
                self._horizon = datetime.fromisoformat(day).replace(tzinfo=UTC)
                break
        by_id = {signal.id: signal for signal in STANDING.view(self.store)} | by_id
        for signal in sorted(by_id.values(), key=lambda signal: signal.seq):
            self._index(signal)

    def _newest_first(self) -> Iterator[Lines[Signal]]:
        files = shards(self.store)[::-1]
        for start in range(0, len(files), _SHARDS_FETCHED_AT_ONCE):
            batch = files[start : start + _SHARDS_FETCHED_AT_ONCE]
            self.store.prefetch(shard.name for shard in batch)
            yield from batch

    def _read(self, shard: Lines[Signal]) -> list[Signal]:
        signals, damage = shard.parse(self.store.read_bytes(shard.name) or b"")
        if damage and shard not in self.damaged:
            self.damaged.append(shard)
        return signals

    def _index(self, signal: Signal) -> None:
        self._signals.append(signal)
        self._by_id[signal.id] = signal
        if signal.is_about_thread:
            self._by_subject[signal.subject].append(signal)
        else:
            self._histories[signal.kind][signal.subject].append(signal)

    def _write(self, lines: list[str], now: datetime) -> None:
        """Appends lines to the day's files, and starts another whenever one is full."""
        folder = f"data/signals/{now:%Y-%m}"
        part = 0
        while lines:
            part += 1
            name = f"{folder}/{now:%Y-%m-%d}-{part:03}.jsonl"
            size = len(self.store.read_bytes(name) or b"")
            if size == 0 and not self.store.names(f"{folder}/*.jsonl"):
                self.began_a_month = True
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
