"""Takes in the folder of another agent program: the original six6, thinking-agents or OpenClaw.

It only reads that folder, and takes each thing once.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from six6_bot.agent.ledger import USAGE
from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import STATE_FILE_BYTES
from six6_bot.protocol.subconscious import SHELVES, Subconscious
from six6_bot.setup.import_source import SourceFile, list_source
from six6_bot.store.disk import Store
from six6_bot.store.encoding import NotUnicode, decode, encode
from six6_bot.store.files import EVOLUTION, INBOX, MEMORY, NOW, SEEDS, SUBCONSCIOUS, dead_letter, dead_letter_file
from six6_bot.store.records import Damage, Lines
from six6_bot.text.redact import is_secret_file, mask_secrets, redact

_IMPORTED_DIGESTS = "data/imported.txt"
"""A digest of each thing taken in. So a task that was done, or a line that was forgotten, does not come again."""
_RECORD_FILES: dict[str, Lines[Any]] = {file.name: file for file in (INBOX, SEEDS, USAGE, dead_letter_file(INBOX.name))}
_NOT_TEXT = re.compile(r"\x00|\A[\x01-\x08]")
"""A NUL, or a control character at the start, which is what a binary file gives when it is read as UTF-16."""
_AT_MOST_A_HEADING = re.compile(r"\s*+(?:# [^\n]*+)?\s*")


@dataclass
class ImportReport:
    """What an import did."""

    added: Counter[str] = field(default_factory=Counter)
    """How many things of each kind were added."""
    has_repeats: bool = False
    """Whether something was passed over because it had been imported before."""
    unreadable: list[str] = field(default_factory=list)
    """The error of each file that is in another encoding."""
    set_aside: list[str] = field(default_factory=list)
    """The fault of each thing that could not be read."""
    masked: list[str] = field(default_factory=list)
    """The files in which secrets were masked."""
    skipped: list[str] = field(default_factory=list)
    has_personas: bool = False


def import_folder(context: Context, folder: Path) -> tuple[list[Thought], ImportReport]:
    """Stages what is new in another mind's folder. There is a thought only if the state has changed."""
    report = _Importer(context.store, context.now).run(folder)
    if report.added or report.set_aside:
        return [Thought("Took in the files of another mind")], report
    return [], report


class _Importer:
    """One import, which keeps track of what has been taken in so far."""

    def __init__(self, store: Store, now: datetime) -> None:
        self._store = store
        self._now = now
        self._report = ImportReport()
        self._digests = set(store.read(_IMPORTED_DIGESTS).split())

    def run(self, folder: Path) -> ImportReport:
        """Imports every file of the folder."""
        self._store.prefetch(self._store.names("memory/**"))
        earlier_digests = set(self._digests)
        listing = list_source(folder)
        self._report.skipped += listing.unrelated
        self._report.has_personas = listing.has_personas
        for file in listing.files:
            text = self._read(file)
            if text is not None:
                self._import_file(file.name, text)
        self._store.append(_IMPORTED_DIGESTS, sorted(self._digests - earlier_digests))
        return self._report

    def _read(self, file: SourceFile) -> str | None:
        """Returns a file's text with its secrets masked, or None if it has to be skipped."""
        path = file.path
        if path.is_symlink() or not path.is_file() or path.stat().st_size > STATE_FILE_BYTES:
            self._report.skipped.append(f"{file.name} (a link, or over 20 MB)")
            return None
        try:
            text = decode(path.read_bytes(), file.name)
        except NotUnicode as error:
            self._report.unreadable.append(str(error))
            return None
        if _NOT_TEXT.search(text):
            self._report.skipped.append(f"{file.name} (not text)")
            return None
        masked_text = redact(text) if is_secret_file(file.name) else mask_secrets(text)
        if masked_text != text:
            self._report.masked.append(file.name)
        return masked_text

    def _import_file(self, name: str, text: str) -> None:
        is_log_or_note = name.startswith("memory/") and name.lower().endswith(".md")
        if name in _RECORD_FILES:
            self._import_records(_RECORD_FILES[name], text)
        elif name == SUBCONSCIOUS.name:
            self._import_subconscious(text)
        elif name in (MEMORY, NOW, EVOLUTION) or is_log_or_note:
            self._import_markdown(name, text)
        else:
            self._keep_whole(name, text)

    def _mark_if_new(self, *identity: object) -> bool:
        """Marks a thing as imported, and returns whether this is the first time."""
        key = digest(*identity, length=12)
        if key in self._digests:
            self._report.has_repeats = True
            return False
        self._digests.add(key)
        return True

    def _mark_new_lines(self, name: str, text: str) -> dict[int, str]:
        """Marks a file's lines as imported, and returns the new ones by number. A line given twice counts twice."""
        occurrences = Counter[str]()
        new_lines = {}
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            occurrences[line] += 1
            if self._mark_if_new(name, line, occurrences[line]):
                new_lines[number] = line
        return new_lines

    def _import_markdown(self, name: str, text: str) -> None:
        """Adds a page's new lines below ours. A page that is all new replaces one of ours that is still empty."""
        new_lines = self._mark_new_lines(name, text)
        if not new_lines:
            return
        our_text = self._store.read(name)
        lines = text.split("\n")
        is_all_new = len(new_lines) == len([line for line in lines if line.strip()])
        if is_all_new and _AT_MOST_A_HEADING.fullmatch(our_text):
            self._store.write(name, text)
        else:
            to_add = _with_blank_lines(new_lines, lines)
            our_heading = our_text.partition("\n")[0]
            if to_add[0] == our_heading:
                del to_add[0]
            self._store.append(name, ["", "\n".join(to_add).strip("\n")])
        kind = "daily logs and notes" if name.startswith("memory/") else name
        self._report.added[kind] += len(new_lines)

    def _import_records(self, file: Lines[Any], text: str) -> None:
        """Appends the new lines of a JSON Lines file. One that cannot be read goes to `deadletter/`."""
        for number, line in self._mark_new_lines(file.name, text).items():
            records, faults = file.parse(encode(line))
            if faults:
                cause = f"{file.name}:{number}: {faults[0].cause}"
                dead_letter(self._store, file.name, line, cause, self._now)
                self._report.set_aside.append(cause)
                continue
            # A seed that has grown there since the last import is a new line, but still the same seed.
            if file is SEEDS and not self._mark_if_new(file.name, records[0].id, records[0].topic):
                continue
            self._store.append(file.name, [line.strip()])
            self._report.added[file.name] += 1

    def _import_subconscious(self, text: str) -> None:
        """Merges their thoughts into ours. These will fade like any others, so the file itself is kept too."""
        theirs = SUBCONSCIOUS.parse(encode(text))
        is_new = self._keep_whole(SUBCONSCIOUS.name, text)
        if not is_new:
            return
        if isinstance(theirs, Damage):
            self._report.set_aside.append(f"{theirs}; it is kept in imported/")
            return
        ours = SUBCONSCIOUS.load(self._store)
        self._add_thoughts(ours, theirs)
        escalations = [past for past in theirs.escalation_history if self._mark_if_new(past.as_line())]
        ours.escalation_history = escalations + ours.escalation_history
        ours.thread_state = theirs.thread_state | ours.thread_state
        ours.tick_count = max(ours.tick_count, theirs.tick_count)
        ours.last_tick = ours.last_tick or theirs.last_tick
        their_unknown_keys = theirs.model_extra or {}
        merged = Subconscious.model_validate(their_unknown_keys | json.loads(ours.as_line()))
        SUBCONSCIOUS.save(self._store, merged)

    def _add_thoughts(self, ours: Subconscious, theirs: Subconscious) -> None:
        """Copies their new thoughts, which begin to fade from now."""
        for shelf in SHELVES:
            for entry in theirs.shelf(shelf):
                if self._mark_if_new(shelf, entry.id, entry.summary):
                    ours.shelf(shelf).append(entry.model_copy(update={"decayed_at": self._now}))
                    self._report.added["thoughts"] += 1

    def _keep_whole(self, name: str, text: str) -> bool:
        """Copies a file without replacing any of ours, and returns whether it was new.

        A file of `memory/` keeps its name if that is free. All else goes to `imported/`.
        """
        if not self._mark_if_new(name, text):
            return False
        keeps_its_name = name.startswith("memory/") and not self._store.exists(name)
        target = name if keeps_its_name else f"imported/{name}"
        if self._store.exists(target):
            target = f"imported/{digest(text, length=8)}/{name}"
        self._store.write(target, text)
        self._report.added["files kept whole"] += 1
        return True


def _with_blank_lines(new_lines: dict[int, str], all_lines: list[str]) -> list[str]:
    """Returns the new lines, each with the blank line that follows it, so that paragraphs stay apart."""
    selected = []
    for number, line in enumerate(all_lines, 1):
        is_blank_after_new = not line.strip() and number - 1 in new_lines
        if number in new_lines or is_blank_after_new:
            selected.append(line)
    return selected
