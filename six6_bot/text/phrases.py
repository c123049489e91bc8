"""Numbers, dates and lists as a person would write them."""

from collections.abc import Iterable
from datetime import date, timedelta


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def day(moment: date) -> str:
    return f"{moment.day} {moment:%B}"


def span(length: timedelta) -> str:
    if length >= timedelta(days=2) or length == timedelta(days=1):
        return count(length.days, "day")
    if length >= timedelta(hours=1):
        return count(length // timedelta(hours=1), "hour")
    return "under an hour"


def listing(items: Iterable[str], joiner: str = "and") -> str:
    *others, last = list(items) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def sentence(text: str) -> str:
    return text if text.rstrip('"').endswith((".", "?", "!", "…")) else text + "."
