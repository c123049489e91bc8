"""Reads and writes `NOW.md`, in which the bot rewrites one block and the rest is a person's."""

import re
from datetime import datetime, timedelta

from six6_bot.protocol.memory import Activity
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import MEDITATION, NOW
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_BEGIN_MARKER = "<!-- six6 rewrites the lines from here -->"
_END_MARKER = "<!-- to here -->"
_BLOCK = re.compile(f"{_BEGIN_MARKER}(?:(?!{_BEGIN_MARKER}).)*?{_END_MARKER}", re.DOTALL)
_IN_PROGRESS_FOR = timedelta(days=14)
_ROOM_FOR_A_PERSONS_LINES = 800


def write_block(store: Store, text: str) -> None:
    """Puts the text in the bot's block, and keeps what a person wrote around it."""
    if store.read_or_skip(NOW) is None:
        return
    page = store.read(NOW) or "# Now\n"
    if not _BLOCK.search(page):
        page = f"{page.rstrip()}\n\n{_BEGIN_MARKER}{_END_MARKER}\n"
    # The replacement is a function, so that backslashes in the text are not read as escapes.
    store.write(NOW, _BLOCK.sub(lambda _: f"{_BEGIN_MARKER}\n{text}{_END_MARKER}", page, count=1))


def in_progress(store: Store, now: datetime) -> list[Activity]:
    """Returns what meditation last found the maintainers to be working on."""
    return current(MEDITATION.view(store).in_progress, now)


def current(activities: list[Activity], now: datetime) -> list[Activity]:
    """Returns the activities of which somebody has spoken in the last two weeks, and whose own time is not over."""
    recent = [activity for activity in activities if now - activity.evidence[0].at <= _IN_PROGRESS_FOR]
    return [activity for activity in recent if activity.until is None or now < activity.until]


def for_prompts(store: Store, now: datetime) -> str:
    """Returns what a person wrote on the page and what is in progress, as a short paragraph. It may be empty."""
    entries = daily_log.entries(NOW, _BLOCK.sub("", store.read_or_skip(NOW) or ""))
    written = shorten(one_line("; ".join(entry.text for entry in entries)), _ROOM_FOR_A_PERSONS_LINES)
    parts = [written, *(activity.summary for activity in in_progress(store, now))]
    return "; ".join(part.rstrip(".") for part in parts if part)
