"""Reads the time zone that follows a time of day, such as "UTC", "PST", "Europe/Berlin" or "Tokyo time"."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from six6_bot.text.times import UnclearTime

_OFFSET = re.compile(r"(?:utc|gmt|z)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?")
_REGIONS = {
    "America/New_York": ("et", "est", "edt", "eastern"),
    "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
    "America/Denver": ("mt", "mst", "mdt", "mountain"),
    "Europe/Berlin": ("cet", "cest"),
    "Europe/London": ("uk",),
    "Asia/Tokyo": ("jst",),
}
"""Names that several zones share, such as CST, IST and BST, are left out."""
_SEASONAL = re.compile(r"[emp][sd]t|ces?t")


def zone_named(words: str, local: tzinfo | None) -> tzinfo | None:
    """Returns the zone that the words name."""
    name = words.strip().lower().removesuffix(" time")
    if name in ("local", "my", "our"):
        return local
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
        return timezone(-ahead if offset["sign"] == "-" else ahead) if ahead else UTC
    keys = [key for key, names in _REGIONS.items() if name in names]
    ending = "/" + name.replace(" ", "_")
    keys = keys or sorted(key for key in available_timezones() if "/" in key and f"/{key.lower()}".endswith(ending))
    if not keys or name == "central":
        raise UnclearTime(f'I cannot tell which time zone "{words}" is: write it like UTC+2 or Europe/Berlin')
    return ZoneInfo(keys[0])


def check_season(words: str, moment: datetime) -> None:
    """Refuses "EST" in July, which is an hour off whether or not the writer meant New York's clocks."""
    if _SEASONAL.fullmatch(words.lower()) and moment.tzname() != words.upper():
        raise UnclearTime(f'"{words}" is ambiguous on that day, when the clocks there show {moment.tzname()}')
