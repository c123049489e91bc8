"""Reads and writes JSON and JSON Lines files as typed records."""

import codecs
import json
import re
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_json

from six6_bot.protocol.base import Record, describe_errors
from six6_bot.protocol.errors import Six6Error
from six6_bot.store.disk import Store
from six6_bot.store.encoding import NotUnicode, as_utf8, decode, encode


class LineRecord(Protocol):
    """What stands on one line of a file. Every `Record` is one."""

    @classmethod
    def model_validate_json(cls, line: bytes, /) -> Self: ...
    def as_line(self) -> str: ...


R = TypeVar("R", bound=LineRecord)
D = TypeVar("D", bound=Record)

_BEFORE_A_VALUE = re.compile(r"[\s,:]*+(?![]}])")


@dataclass(frozen=True)
class Damage:
    """Where a file cannot be read, and why. For a JSON Lines file, `data` is the line itself."""

    file: str
    line: int
    cause: str
    data: bytes = b""

    @classmethod
    def of(cls, error: NotUnicode) -> "Damage":
        """Returns the damage of a file that is in another encoding."""
        return cls(error.file, error.line, f"{error.cause}. {error.remedy.removesuffix('.')}")

    @property
    def can_be_set_aside(self) -> bool:
        """Whether a run mends it. A Markdown page is a person's, and stays as it is."""
        return self.file.endswith((".json", ".jsonl"))

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


@dataclass(frozen=True)
class Lines(Generic[R]):
    """A JSON Lines file of the state, with one record on each line."""

    name: str
    record: type[R]

    def parse(self, data: bytes) -> tuple[list[R], list[Damage]]:
        """Returns the records, and the lines that cannot be read."""
        records = []
        damage = []
        for number, line in enumerate(as_utf8(data).split(b"\n"), 1):
            if not line.strip():
                continue
            try:
                # Files that were joined together can have a byte order mark on any line.
                records.append(self.record.model_validate_json(line.removeprefix(codecs.BOM_UTF8)))
            except Exception as error:  # pydantic passes on what a validator raises, unless it is a ValueError.
                damage.append(Damage(file=self.name, line=number, cause=_why_unreadable(line, error), data=line))
        return records, damage

    def _extend(self, parsed: tuple[list[R], list[Damage]], added: bytes) -> tuple[list[R], list[Damage]] | None:
        """Adds new lines to a result of `parse`, unless one is damaged, since its line number would be wrong."""
        records, damage = parsed
        new_records, new_damage = self.parse(added)
        return None if new_damage else (records + new_records, damage)

    def damage(self, store: Store) -> list[Damage]:
        """Returns the lines that cannot be read."""
        _, damage = store.parsed(self.name, self.parse, self._extend)
        return damage

    def view(self, store: Store) -> list[R]:
        """Returns the records for reading only. They are shared with every other reader of the same text."""
        records, _ = store.parsed(self.name, self.parse, self._extend)
        return list(records)

    def load(self, store: Store) -> list[R]:
        """Returns fresh records, which the caller may change."""
        records, _ = self.parse(store.read_bytes(self.name) or b"")
        return records

    def save(self, store: Store, records: list[R]) -> None:
        """Stages these records in place of the file's. Lines that cannot be read stay, for recovery to set aside."""
        old_records, damage = store.parsed(self.name, self.parse, self._extend)
        if records != old_records:
            lines = [encode(record.as_line()) for record in records] + [damaged.data for damaged in damage]
            store.write(self.name, b"".join(line + b"\n" for line in lines))

    def append(self, store: Store, *records: R) -> None:
        """Stages records at the end of the file."""
        store.append(self.name, [record.as_line() for record in records])

    def archives(self, store: Store) -> "list[Lines[R]]":
        """Fetches and returns this file's monthly archives, oldest first."""
        names = store.names(self.archive("*").name)
        store.prefetch(names)
        return [Lines(name, self.record) for name in names]

    def with_archived(self, store: Store) -> list[R]:
        """Returns the archived records, and then the file's."""
        return [record for file in (*self.archives(store), self) for record in file.load(store)]

    def archive(self, month: str) -> "Lines[R]":
        """Returns this file's archive for a month, given as YYYY-MM."""
        folder, _, file = self.name.rpartition("/")
        return Lines(f"{folder}/archive/{file.removesuffix('.jsonl')}-{month}.jsonl", self.record)


@dataclass(frozen=True)
class Document(Generic[D]):
    """A JSON file of the state, with one record. A missing file reads as the record's defaults."""

    name: str
    record: type[D]

    def parse(self, data: bytes) -> D | Damage:
        """Returns the record, or else why it cannot be read."""
        try:
            text = decode(data, self.name)
            return self.record.model_validate_json(text)
        except NotUnicode as error:
            return Damage.of(error)
        except ValidationError as error:
            return Damage(self.name, _line_of_error(text, error), describe_errors(error))
        except Exception as error:
            return Damage(self.name, 1, str(error))

    def damage(self, store: Store) -> list[Damage]:
        """Returns why the file cannot be read, or an empty list."""
        if not store.exists(self.name):
            return []
        parsed = store.parsed(self.name, self.parse)
        return [parsed] if isinstance(parsed, Damage) else []

    def load(self, store: Store) -> D:
        """Returns a fresh record, which the caller may change."""
        if not store.exists(self.name):
            return self.record()
        return self._raise_if_damaged(self.parse(store.read_bytes(self.name) or b""))

    def view(self, store: Store) -> D:
        """Returns the record for reading only. It is shared with every other reader of the same text."""
        if not store.exists(self.name):
            return self.record()
        return self._raise_if_damaged(store.parsed(self.name, self.parse))

    def _raise_if_damaged(self, parsed: D | Damage) -> D:
        if isinstance(parsed, Damage):
            raise Six6Error(str(parsed), "`six6 run` sets the file aside and restores its last good version.")
        return parsed

    def save(self, store: Store, record: D) -> None:
        """Stages the record as the file's content."""
        try:
            data = to_json(record.as_data(), indent=1)
        except PydanticSerializationError:
            # `to_json` is ten times as quick, but refuses text that holds half of a surrogate pair.
            data = encode(json.dumps(record.as_data(), ensure_ascii=False, indent=1))
        store.write(self.name, data + b"\n")

    def hand_over(self, store: Store, record: D) -> None:
        """Saves a record that the caller will not change again, so that `view` can share it with no parsing."""
        self.save(store, record)
        store.note_parsed(self.name, record)


def _why_unreadable(line: bytes, error: Exception) -> str:
    try:
        text = decode(line)
    except NotUnicode as not_unicode:
        return Damage.of(not_unicode).cause
    if not isinstance(error, ValidationError):
        return str(error)
    if text.lstrip().startswith("["):
        return "this is a JSON array, and the file takes one object on each line"
    # Each line is parsed alone, so to pydantic every fault is on line 1.
    return describe_errors(error).replace("at line 1 ", "at ")


def _line_of_error(text: str, error: ValidationError) -> int:
    """Returns the line where the JSON breaks, or else the line where the faulty value stands."""
    try:
        json.loads(text)
    except (RecursionError, ValueError) as syntax_error:
        return getattr(syntax_error, "lineno", 1)
    offset = len(text) - len(text.lstrip())
    for key in error.errors()[0]["loc"]:
        offset = _offsets_of_members(text, offset).get(key, offset)
    return text.count("\n", 0, offset) + 1


def _offsets_of_members(text: str, start: int) -> dict[int | str, int]:
    """Returns where the members of the JSON array or object at `start` begin, by their index or key."""
    values = []
    offsets = []
    end = start + 1
    while text[start] in "[{" and (following := _BEFORE_A_VALUE.match(text, end)):
        value, end = json.JSONDecoder().raw_decode(text, following.end())
        values.append(value)
        offsets.append(following.end())
    if text[start] == "{":  # Keys and their values alternate.
        return dict(zip(values[::2], offsets[1::2], strict=True))
    return dict(enumerate(offsets))
