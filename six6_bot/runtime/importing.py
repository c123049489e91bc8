"""Takes in a folder of six6, thinking-agents or OpenClaw. It only reads the source, and takes each thing once."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.subconscious import SHELVES, Subconscious
from six6_bot.store.disk import Store, decode, encode
from six6_bot.store.files import (
    EVOLUTION,
    INBOX,
    MEMORY,
    NOW,
    SEEDS,
    SUBCONSCIOUS,
    USAGE,
    dead_letter,
    dead_letter_file,
)
from six6_bot.store.records import Damage, Lines
from six6_bot.text.redact import redact

PERSONAS = "memory/personas-subagent"
_TAKEN = "data/imported.txt"
"""A digest of each thing taken in. So a task that was done, or a line that was forgotten, does not come again."""
_PLACES = ("memory", "data", "deadletter")
_RECORDS: dict[str, Lines[Any]] = {file.name: file for file in (INBOX, SEEDS, USAGE, dead_letter_file(INBOX.name))}
_LARGEST = 20_000_000


@dataclass
class Report:
    added: Counter[str] = field(default_factory=Counter)
    known: int = 0
    set_aside: list[str] = field(default_factory=list)
    masked: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    has_personas: bool = False


def files_of(source: Path, report: Report) -> list[tuple[str, Path]]:
    """Each file of the mind with its name here, in whatever letter case it has there."""
    top = {name.lower(): name for name in (MEMORY, NOW, SUBCONSCIOUS.name, *_PLACES)}
    found = []
    for entry in sorted(source.iterdir()):
        if entry.name.lower() in top:
            paths = sorted(entry.rglob("*")) if entry.is_dir() and not entry.is_symlink() else [entry]
            found += [(Path(top[entry.name.lower()], path.relative_to(entry)).as_posix(), path) for path in paths]
        elif entry.name == "thinking-agents" and (entry / SUBCONSCIOUS.name).is_file():
            found.append((SUBCONSCIOUS.name, entry / SUBCONSCIOUS.name))
        elif not entry.name.startswith("."):
            report.left.append(entry.name + "/" * entry.is_dir())
    report.has_personas = any(name.startswith(PERSONAS) for name, _ in found)
    wanted = [(name, path) for name, path in found if not name.startswith(PERSONAS) and "/." not in name]
    if not (wanted or report.has_personas):
        expected = "MEMORY.md, NOW.md, subconscious.json, memory/ or data/"
        raise UsageError(f"{source} holds nothing to import", f"Give the folder that has {expected} in it.")
    return [(name, path) for name, path in wanted if path.is_symlink() or not path.is_dir()]


@dataclass
class Import:
    store: Store
    now: datetime
    report: Report = field(default_factory=Report)

    def take(self, source: Path) -> Report:
        self.store.prefetch(self.store.names("memory/**"))
        self._taken = set(self.store.read(_TAKEN).split())
        before = set(self._taken)
        for name, path in files_of(source, self.report):
            if (text := self._text(name, path)) is None:
                continue
            if name in _RECORDS:
                self._records(_RECORDS[name], text)
            elif name == SUBCONSCIOUS.name:
                self._subconscious(text)
            elif name in (MEMORY, NOW, EVOLUTION) or (name.startswith("memory/") and name.lower().endswith(".md")):
                self._page(name, text)
            else:
                self._keep(name, text)
        self.store.append(_TAKEN, sorted(self._taken - before))
        return self.report

    def _text(self, name: str, path: Path) -> str | None:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST:
            self.report.left.append(f"{name} (a link, or over 20 MB)")
        elif "\0" in (text := decode(path.read_bytes())):
            self.report.left.append(f"{name} (not text)")
        else:
            self.report.masked += [name] * ((masked := redact(text)) != text)
            return masked
        return None

    def _is_new(self, *parts: object) -> bool:
        key = digest(*parts, length=12)
        is_new = key not in self._taken
        self._taken.add(key)
        self.report.known += not is_new
        return is_new

    def _new_lines(self, name: str, text: str) -> list[tuple[int, str]]:
        """A line that stands twice is two things."""
        seen = Counter[str]()
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        return [(n, line) for n, line in lines if self._is_new(name, line, seen.update([line]) or seen[line])]

    def _page(self, name: str, text: str) -> None:
        """New lines go below what is here, with the blank lines between them."""
        new, lines = dict(self._new_lines(name, text)), text.split("\n")
        if not new:
            return
        here = self.store.read(name)
        kept = [line for n, line in enumerate(lines, 1) if n in new or (not line.strip() and n - 1 in new)]
        if re.fullmatch(r"\s*(?:# [^\n]*)?\s*", here) and len(new) == sum(bool(line.strip()) for line in lines):
            self.store.write(name, text)
        else:
            self.store.append(name, ["", "\n".join(kept[kept[0] == here.partition("\n")[0] :]).strip("\n")])
        self.report.added["daily logs and notes" if name.startswith("memory/") else name] += len(new)

    def _records(self, file: Lines[Any], text: str) -> None:
        for number, line in self._new_lines(file.name, text):
            records, damage = file.parse(line)
            if damage:
                cause = f"{file.name}:{number}: {damage[0].cause}"
                dead_letter(self.store, file.name, encode(line).decode(errors="backslashreplace"), cause, self.now)
                self.report.set_aside.append(cause)
            # A seed that has grown there since the last import is still the same seed.
            elif file is not SEEDS or self._is_new(file.name, records[0].id, records[0].topic):
                self.store.append(file.name, [line.strip()])
                self.report.added[file.name] += 1

    def _subconscious(self, text: str) -> None:
        theirs = SUBCONSCIOUS.parse(text)
        # Its thoughts will fade and be pruned like any others, so the file itself is kept too.
        if not self._keep(SUBCONSCIOUS.name, text):
            return
        if isinstance(theirs, Damage):
            self.report.set_aside.append(f"{theirs}; it is kept in imported/")
            return
        ours = SUBCONSCIOUS.load(self.store)
        for shelf in SHELVES:
            for entry in (entry for entry in theirs.shelf(shelf) if self._is_new(shelf, entry.id, entry.summary)):
                ours.shelf(shelf).append(entry.model_copy(update={"decayed_at": self.now}))
                self.report.added["thoughts"] += 1
        ours.escalation_history[:0] = [past for past in theirs.escalation_history if self._is_new(past.as_line())]
        ours.thread_state = theirs.thread_state | ours.thread_state
        ours.tick_count, ours.last_tick = max(ours.tick_count, theirs.tick_count), ours.last_tick or theirs.last_tick
        SUBCONSCIOUS.save(
            self.store, Subconscious.model_validate((theirs.model_extra or {}) | json.loads(ours.as_line()))
        )

    def _keep(self, name: str, text: str) -> bool:
        """What has no place here, or must not replace a file of the bot's own, is kept whole in `imported/`."""
        if not self._is_new(name, text):
            return False
        target = name if name.startswith("memory/") and not self.store.exists(name) else f"imported/{name}"
        if self.store.exists(target):
            target = f"imported/{digest(text, length=8)}/{name}"
        self.store.write(target, text)
        self.report.added["files kept whole"] += 1
        return True
