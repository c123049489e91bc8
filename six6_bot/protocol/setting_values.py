"""The kinds of value that several sections of the settings have in common."""

import re
from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DURATION = re.compile(r"(?P<count>[0-9]{1,4}) ?(?P<unit>s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?")


class AmbiguousLength(ValueError):
    """A length such as `3m`, where months are as likely as minutes."""


def duration(value: object) -> timedelta:
    """Reads a length of time that may be long, so that a bare `m` may mean months. That is refused."""
    length = short_duration(value)
    if isinstance(value, str) and value.strip().lower().endswith("m"):
        count = length // timedelta(minutes=1)
        raise AmbiguousLength(f"{value!r} is ambiguous; write {count}min for minutes, or {count * 30}d for months")
    return length


def short_duration(value: object) -> timedelta:
    """Reads a length of time such as `30m` or `3 days`. Raises ValueError for anything else, and for zero."""
    if isinstance(value, timedelta):
        return value
    text = str(value).lower()
    match = _DURATION.fullmatch(text.strip())
    # The pattern would read `ms` as the plural of `m`.
    if not match or int(match["count"]) == 0 or text.endswith("ms"):
        raise ValueError(f"{value!r} is not a length of time; write it like 30min, 6h, 3d or 2w")
    unit = _UNITS[match["unit"][0]]
    return timedelta(**{unit: int(match["count"])})


def login(value: str) -> str:
    """Returns a person's login, without any `@` before it."""
    if not re.fullmatch(r"@?[\w-]+", value, re.ASCII):
        raise ValueError(f"{value!r} is not a GitHub login; teams cannot be assigned")
    return value.removeprefix("@")


def one_or_more(value: object) -> object:
    """Reads a single text as a list of one."""
    return [value] if isinstance(value, str) else value


def listed(value: object) -> object:
    """Splits a text at commas and spaces, so that a list may be written on one line. Anything else stays as it is."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


Logins = Annotated[list[Annotated[str, AfterValidator(login)]], BeforeValidator(listed)]


class Section(BaseModel):
    """A group of settings. An unknown key is an error, so that a typing mistake is noticed."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
