"""What every record shares."""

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

FORMAT = 1


def _in_utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment.astimezone(UTC)


Time = Annotated[datetime, AfterValidator(_in_utc)]
_TIME: TypeAdapter[datetime] = TypeAdapter(Time)


def time_of(value: object) -> datetime | None:
    """An ISO time, a mail's date or epoch seconds as UTC, or nothing. A time with no zone is taken as UTC."""
    with suppress(ValidationError, OverflowError):
        return _TIME.validate_python(value)
    with suppress(ValueError, TypeError, OverflowError):
        return _in_utc(parsedate_to_datetime(value)) if isinstance(value, str) else None
    return None


def _as_epoch(value: object) -> object:
    moment = time_of(value) if isinstance(value, str) else None
    return int(moment.timestamp()) if moment else value


Epoch = Annotated[int | float, BeforeValidator(_as_epoch)]
Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
"""For a name from a closed list, in any letter case."""


def digest(*parts: object, length: int = 16) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:length]


def optional() -> Any:
    """A field that is left out of the file while it has no value."""
    return Field(default=None, exclude_if=lambda value: value is None)


def describe_errors(error: ValidationError) -> str:
    found = [(".".join(map(str, item["loc"])), item["msg"]) for item in error.errors()[:3]]
    return "; ".join(f"{place}: {message}" if place else message for place, message in found)


class Record(BaseModel):
    """Unknown keys survive a rewrite."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    def as_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def as_line(self) -> str:
        return json.dumps(self.as_data(), ensure_ascii=False)


class Shared(Record):
    """A record that people and other programs write too. Its own keys are read in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        known = cls.model_fields.keys() - data.keys()
        return {key.lower() if str(key).lower() in known else key: value for key, value in data.items()}


class Versioned(Record):
    """A record of our own. Fields at their default are not written, so a default is part of the format."""

    v: int = Field(default=FORMAT, ge=1, le=FORMAT)

    def as_data(self) -> dict[str, Any]:
        return {"v": self.v, **self.model_dump(mode="json", exclude_defaults=True)}


class Format(Record):
    """The version of the state as a whole."""

    format: int = Field(default=FORMAT, ge=1)
