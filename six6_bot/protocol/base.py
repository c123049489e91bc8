"""The base classes of the stored records, and the types and functions that they share."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

FORMAT = 3
"""The version of the state's files that this code reads and writes."""
_MOST_ERRORS_DESCRIBED = 3
_EARLIEST = datetime(1000, 1, 1, tzinfo=UTC)
_LATEST = datetime(8000, 1, 1, tzinfo=UTC)


def _in_utc(moment: datetime) -> datetime:
    """Converts a time to UTC. One near the year 1 or 9999 is clamped, since adding a day to it would overflow."""
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    if not _EARLIEST.year < moment.year < _LATEST.year - 1:  # The year is the quickest thing to compare.
        moment = min(max(moment, _EARLIEST), _LATEST)
    return moment.astimezone(UTC)


Time = Annotated[datetime, AfterValidator(_in_utc)]
_TIME: TypeAdapter[datetime] = TypeAdapter(Time)


def time_of(value: object) -> datetime | None:
    """Reads an ISO time, a mail's date or epoch seconds as UTC, or returns None.

    A time with no zone is taken as UTC.
    """
    with suppress(ValidationError):
        return _TIME.validate_python(value)
    if isinstance(value, str):
        with suppress(ValueError, TypeError, OverflowError):
            return _in_utc(parsedate_to_datetime(value))
    return None


def _as_epoch(value: object) -> object:
    """Turns a time written as text into epoch seconds, and leaves anything else as it is."""
    if not isinstance(value, str):
        return value
    moment = time_of(value)
    return int(moment.timestamp()) if moment else value


def _in_lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Epoch = Annotated[int | float, BeforeValidator(_as_epoch)]
Word = BeforeValidator(_in_lower_case)
"""Annotates a field whose value is one of a few names, so that it is read in any letter case."""


def digest(*parts: object, length: int = 16) -> str:
    """Returns a short hash of the parts. Stored ids and markers are made with it, so it must never change."""
    text = "\0".join(str(part) for part in parts)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def optional(description: str | None = None) -> Any:
    """Declares a field that is left out of the file while it has no value."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


def describe_errors(error: ValidationError) -> str:
    """Returns the first few validation errors on one line, each after the path of its field."""
    descriptions = []
    for detail in error.errors()[:_MOST_ERRORS_DESCRIBED]:
        path = ".".join(str(part) for part in detail["loc"])
        descriptions.append(f"{path}: {detail['msg']}" if path else detail["msg"])
    return "; ".join(descriptions)


class Record(BaseModel):
    """Something that is stored as JSON. Keys that this code does not know survive a rewrite."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    def as_data(self) -> dict[str, Any]:
        """Returns the record as the JSON values that are stored."""
        return self.model_dump(mode="json")

    def as_line(self) -> str:
        """Returns the record as one line of JSON, with no line break at its end."""
        return json.dumps(self.as_data(), ensure_ascii=False)


class Shared(Record):
    """A record that people and other programs write too. Its own keys are read in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, data: object) -> object:
        """Lowers the case of each key that would then name a field, unless that field is given too."""
        if not isinstance(data, dict):
            return data
        missing_fields = cls.model_fields.keys() - data.keys()
        return {key.lower() if str(key).lower() in missing_fields else key: value for key, value in data.items()}


class Versioned(Record):
    """A record that only the bot writes. Fields at their default are left out, so a default is part of the format."""

    v: int = Field(default=FORMAT, ge=1, le=FORMAT, description="The format in which the record was last written.")

    def as_data(self) -> dict[str, Any]:
        """Returns the present format's version, and the fields that are not at their default."""
        return {"v": FORMAT, **self.model_dump(mode="json", exclude={"v"}, exclude_defaults=True)}


class Format(Record):
    """The version of the state as a whole."""

    format: int = Field(default=FORMAT, ge=1)
