"""The files of a mind."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from six6_bot.protocol.base import Format
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.feedback import Feedback
from six6_bot.protocol.findings import Findings
from six6_bot.protocol.health import Health
from six6_bot.protocol.inbox import DeadLetter, Task
from six6_bot.protocol.ledger import ModelState, Usage
from six6_bot.protocol.memory import Dreaming, Fact, Meditation
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Cursors, Positions, Signal
from six6_bot.protocol.status import StatusIssue
from six6_bot.protocol.subconscious import Change, Subconscious
from six6_bot.store.disk import Store
from six6_bot.store.records import Document, Lines

FORMAT_FILE = Document("data/format.json", Format)
CURSORS = Document("data/cursors.json", Cursors)
POSITIONS = Document("data/positions.json", Positions)
FINDINGS = Document("data/findings.json", Findings)
SUBCONSCIOUS = Document("subconscious.json", Subconscious)
MODEL_STATE = Document("data/models.json", ModelState)
HEALTH = Document("data/health.json", Health)
MEDITATION = Document("data/meditation.json", Meditation)
DREAMING = Document("data/daydream.json", Dreaming)
STATUS_ISSUE = Document("data/status.json", StatusIssue)
FEEDBACK = Document("data/feedback.json", Feedback)
DOCUMENTS: list[Document[Any]] = [
    FORMAT_FILE, CURSORS, POSITIONS, FINDINGS, SUBCONSCIOUS, MODEL_STATE, HEALTH, MEDITATION, DREAMING, STATUS_ISSUE,
    FEEDBACK,
]  # fmt: skip

INBOX = Lines("data/inbox.jsonl", Task)
DECISIONS = Lines("data/decisions.jsonl", Decision)
OUTBOX = Lines("data/outbox.jsonl", Write)
SEEDS = Lines("data/topic-lab-seeds.jsonl", Seed)
USAGE = Lines("memory/usage.jsonl", Usage)
FACTS = Lines("data/facts.jsonl", Fact)
CARRIED = Lines("data/signals/carried.jsonl", Signal)
LINES: list[Lines[Any]] = [INBOX, DECISIONS, OUTBOX, SEEDS, USAGE, FACTS, CARRIED]

MEMORY = "MEMORY.md"
EVOLUTION = "data/evolution.md"
NOW = "NOW.md"
README = "README.md"

RECENT_LOGS, RECENT_SHARDS = 14, 3


def seldom_read(names: Iterable[str]) -> set[str]:
    """Of each series of dated files, all but the newest. A run fetches one of these only when it needs it."""
    series = defaultdict(list)
    for name in sorted(name for name in names if re.search(r"\d{4}-\d\d", name)):
        series[re.sub(r"[\d-]+", "", name)].append(name)
    logs = series.pop("memory/.md", [])
    return {*logs[:-RECENT_LOGS], *(name for dated in series.values() for name in dated[:-RECENT_SHARDS])}


def course_of(month: str) -> Lines[Change]:
    return Lines(f"data/course/{month}.jsonl", Change)


def dead_letter_file(of: str) -> Lines[DeadLetter]:
    stem = "signals" if of.startswith("data/signals/") else of.rpartition("/")[2].partition(".")[0]
    return Lines(f"deadletter/{stem}-deadletter.jsonl", DeadLetter)


def dead_letter(store: Store, of: str, item: object, reason: str, now: datetime) -> None:
    """Keeps what could not be read or done, whole, with the reason."""
    dead_letter_file(of).append(store, DeadLetter(failed_at=now.isoformat(), reason=reason, item=item))


def reader_position(store: Store, reader: str) -> int:
    return POSITIONS.view(store).readers.get(reader, 0)


def advance_reader(store: Store, reader: str, seq: int) -> None:
    positions = POSITIONS.load(store)
    positions.readers[reader] = seq
    POSITIONS.save(store, positions)
