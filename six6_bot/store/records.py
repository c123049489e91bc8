"""Typed access to JSON and JSON Lines files."""

import json
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_json

from six6_bot.protocol.base import Record, describe_errors
from six6_bot.protocol.errors import Six6Error
from six6_bot.store.disk import Store, encode

R = TypeVar("R", bound=Record)

_NO_ARRAY = "this is a JSON array, and the file takes one object on each line"


@dataclass(frozen=True)
class Damage:
    file: str
    line: int
    cause: str
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


@dataclass(frozen=True)
class Lines(Generic[R]):
    name: str
    record: type[R]

    def parse(self, text: str) -> tuple[list[R], list[Damage]]:
        records, damage = [], []
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                try:
                    records.append(self.record.model_validate_json(encode(line.lstrip("\ufeff"))))
                except ValidationError as error:
                    cause = (
                        _NO_ARRAY if line.lstrip()[0] == "[" else describe_errors(error).replace("at line 1 ", "at ")
                    )
                    damage.append(Damage(self.name, number, cause, line))
        return records, damage

    def damage(self, store: Store) -> list[Damage]:
        return self._as_stored(store)[1]

    def view(self, store: Store) -> list[R]:
        """For reading only. The records are shared with every other reader of the same text."""
        return list(self._as_stored(store)[0])

    def _as_stored(self, store: Store) -> tuple[list[R], list[Damage]]:
        return store.parsed(self.name, self.parse)

    def load(self, store: Store) -> list[R]:
        return self.parse(store.read(self.name))[0]

    def save(self, store: Store, records: list[R]) -> None:
        """Lines that cannot be read stay in the file, for recovery to set aside."""
        before, damage = self._as_stored(store)
        if records != before:
            lines = [record.as_line() for record in records] + [item.text for item in damage]
            store.write(self.name, "".join(line + "\n" for line in lines))

    def append(self, store: Store, *records: R) -> None:
        store.append(self.name, [record.as_line() for record in records])

    def archives(self, store: Store) -> "list[Lines[R]]":
        store.prefetch(names := store.names(self.archive("*").name))
        return [Lines(name, self.record) for name in names]

    def with_archived(self, store: Store) -> list[R]:
        return [record for file in (*self.archives(store), self) for record in file.load(store)]

    def archive(self, month: str) -> "Lines[R]":
        folder, _, file = self.name.rpartition("/")
        return Lines(f"{folder}/archive/{file.removesuffix('.jsonl')}-{month}.jsonl", self.record)


@dataclass(frozen=True)
class Document(Generic[R]):
    name: str
    record: type[R]

    def parse(self, text: str) -> R | Damage:
        try:
            return self.record.model_validate_json(encode(text))
        except ValidationError as error:
            return Damage(self.name, _line_of(text, error), describe_errors(error))

    def damage(self, store: Store) -> list[Damage]:
        found = store.parsed(self.name, self.parse) if store.exists(self.name) else None
        return [found] if isinstance(found, Damage) else []

    def load(self, store: Store) -> R:
        return self._checked(self.parse(store.read(self.name))) if store.exists(self.name) else self.record()

    def view(self, store: Store) -> R:
        """For reading only. The record is shared with every other reader of the same text."""
        return self._checked(store.parsed(self.name, self.parse)) if store.exists(self.name) else self.record()

    def _checked(self, found: R | Damage) -> R:
        if isinstance(found, Damage):
            raise Six6Error(str(found), "`six6 run` sets the file aside and restores its last good version.")
        return found

    def save(self, store: Store, record: R) -> None:
        try:
            text = to_json(record.as_data(), indent=1).decode()
        except PydanticSerializationError:  # It is ten times as quick, and takes no text that was not UTF-8.
            text = json.dumps(record.as_data(), ensure_ascii=False, indent=1)
        store.write(self.name, text + "\n")


def _line_of(text: str, error: ValidationError) -> int:
    """Where the JSON breaks, or else where the faulty value stands."""
    decoder = json.JSONDecoder()
    try:
        value = decoder.decode(text)
    except json.JSONDecodeError as broken:
        return broken.lineno
    except (RecursionError, ValueError):
        return 1
    at = _skip(text, 0)
    for step in error.errors()[0]["loc"]:
        keys = list(value) if isinstance(value, dict) else list(range(len(value))) if isinstance(value, list) else []
        if step not in keys:
            break
        # An object's members are two values each, its key and its content.
        before = 2 * keys.index(step) + 1 if isinstance(value, dict) else int(step)
        at = _skip(text, at + 1)
        for _ in range(before):
            at = _skip(text, decoder.raw_decode(text, at)[1])
        value = value[step]
    return text.count("\n", 0, at) + 1


def _skip(text: str, at: int) -> int:
    while text[at] in " \t\r\n,:":
        at += 1
    return at
