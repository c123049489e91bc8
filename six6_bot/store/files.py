"""The files of a mind."""

from datetime import datetime
from typing import Any

from six6_bot.protocol.base import Format
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Findings
from six6_bot.protocol.health import Health
from six6_bot.protocol.inbox import DeadLetter, Task
from six6_bot.protocol.ledger import ModelState, Usage
from six6_bot.protocol.memory import Dreaming, Fact, Meditation
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Cursors, Positions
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
DOCUMENTS: list[Document[Any]] = [
    FORMAT_FILE, CURSORS, POSITIONS, FINDINGS, SUBCONSCIOUS, MODEL_STATE, HEALTH, MEDITATION, DREAMING, STATUS_ISSUE,
]  # fmt: skip

INBOX = Lines("data/inbox.jsonl", Task)
DECISIONS = Lines("data/decisions.jsonl", Decision)
OUTBOX = Lines("data/outbox.jsonl", Write)
SEEDS = Lines("data/topic-lab-seeds.jsonl", Seed)
USAGE = Lines("memory/usage.jsonl", Usage)
FACTS = Lines("data/facts.jsonl", Fact)
LINES: list[Lines[Any]] = [INBOX, DECISIONS, OUTBOX, SEEDS, USAGE, FACTS]

MEMORY = "MEMORY.md"
EVOLUTION = "data/evolution.md"
NOW = "NOW.md"
README = "README.md"


def course_of(month: str) -> Lines[Change]:
    return Lines(f"data/course/{month}.jsonl", Change)


def dead_letters(of: str) -> Lines[DeadLetter]:
    stem = "signals" if of.startswith("data/signals/") else of.rpartition("/")[2].partition(".")[0]
    return Lines(f"deadletter/{stem}-deadletter.jsonl", DeadLetter)


def bury(store: Store, of: str, item: object, reason: str, now: datetime) -> None:
    """Keeps what could not be read or done, whole, with the reason."""
    dead_letters(of).append(store, DeadLetter(failed_at=now.isoformat(), reason=reason, item=item))


def enqueue(store: Store, *writes: Write) -> None:
    """Adds the writes that the outbox does not hold yet."""
    known = {write.id for write in OUTBOX.load(store)}
    OUTBOX.append(store, *(write for write in writes if write.id not in known))


def position(store: Store, reader: str) -> int:
    return POSITIONS.load(store).readers.get(reader, 0)


def advance(store: Store, reader: str, seq: int) -> None:
    positions = POSITIONS.load(store)
    positions.readers[reader] = seq
    POSITIONS.save(store, positions)
