"""The state files that several features share: the name of each, and the record that it holds."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from six6_bot.protocol.base import Format
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Findings
from six6_bot.protocol.health import Health
from six6_bot.protocol.inbox import DeadLetter, Task
from six6_bot.protocol.memory import Fact, Meditation
from six6_bot.protocol.messages import Notifications
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.reminders import Reminders
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Cursors, Positions, Signal
from six6_bot.protocol.status import StatusIssue
from six6_bot.protocol.subconscious import Change, Subconscious
from six6_bot.protocol.talk import ReadBacks, TerminalReplies
from six6_bot.store.disk import Store
from six6_bot.store.records import Document, Lines

FORMAT_FILE = Document("data/format.json", Format)
CURSORS = Document("data/cursors.json", Cursors)
POSITIONS = Document("data/positions.json", Positions)
FINDINGS = Document("data/findings.json", Findings)
SUBCONSCIOUS = Document("subconscious.json", Subconscious)
HEALTH = Document("data/health.json", Health)
MEDITATION = Document("data/meditation.json", Meditation)
STATUS_ISSUE = Document("data/status.json", StatusIssue)
REMINDERS = Document("data/reminders.json", Reminders)
NOTIFICATIONS = Document("data/notifications.json", Notifications)
READ_BACKS = Document("data/read-backs.json", ReadBacks)
TERMINAL_REPLIES = Document("data/terminal.json", TerminalReplies)

INBOX = Lines("data/inbox.jsonl", Task)
DECISIONS = Lines("data/decisions.jsonl", Decision)
OUTBOX = Lines("data/outbox.jsonl", Write)
SEEDS = Lines("data/topic-lab-seeds.jsonl", Seed)
FACTS = Lines("data/facts.jsonl", Fact)
STANDING = Lines("data/standing.jsonl", Signal)

THREADS_FOLDER = "data/threads/"
THOUGHTS_FOLDER = "thoughts/"
MEMORY = "MEMORY.md"
EVOLUTION = "data/evolution.md"
NOW = "NOW.md"
DASHBOARD = "dashboard.html"
README = "README.md"

RECENT_LOGS = 14
"""How many of the newest daily logs every run fetches."""
RECENT_SHARDS = 3
"""How many of the newest files of any other dated series every run fetches."""
_DAILY_LOG_SERIES = "memory/.md"


def seldom_read(names: Iterable[str]) -> set[str]:
    """Returns what a run fetches only at need: threads, thoughts, and all but the newest of each dated series."""
    older: set[str] = set()
    # A series is the files whose names are the same without their digits and hyphens.
    files_by_series = defaultdict(list)
    for name in sorted(names):
        if name.startswith((THREADS_FOLDER, THOUGHTS_FOLDER)):
            older.add(name)
        elif re.search(r"\d{4}-\d\d", name):
            series = re.sub(r"[\d-]+", "", name)
            files_by_series[series].append(name)
    for series, oldest_first in files_by_series.items():
        recent = RECENT_LOGS if series == _DAILY_LOG_SERIES else RECENT_SHARDS
        older.update(oldest_first[:-recent])
    return older


def course_of(month: str) -> Lines[Change]:
    """Returns the file of one month's changes in the strength of thoughts. `month` is written as YYYY-MM."""
    return Lines(f"data/course/{month}.jsonl", Change)


def dead_letter_file(of: str) -> Lines[DeadLetter]:
    """Returns the dead letter that belongs to the state file named `of`. Signals share one, and so do threads."""
    if of.startswith(("data/signals/", THREADS_FOLDER)):
        stem = of.split("/")[1]
    else:
        file_name = of.rpartition("/")[2]
        stem = file_name.partition(".")[0]
    return Lines(f"deadletter/{stem}-deadletter.jsonl", DeadLetter)


def dead_letter(store: Store, of: str, item: object, reason: str, now: datetime) -> None:
    """Keeps something from the file `of` that could not be read or done, whole and with the reason."""
    dead_letter_file(of).append(store, DeadLetter(failed_at=now.isoformat(), reason=reason, item=item))


def reader_position(store: Store, reader: str) -> int:
    """Returns the sequence number of the last signal that a reader has dealt with, or 0."""
    return POSITIONS.view(store).readers.get(reader, 0)


def advance_reader(store: Store, reader: str, seq: int) -> None:
    """Records that a reader has dealt with the signals up to this sequence number."""
    positions = POSITIONS.load(store)
    positions.readers[reader] = seq
    POSITIONS.save(store, positions)
