"""Reads what people write in the daily logs, so that a note is evidence like any other signal."""

from datetime import date, timedelta

from six6_bot.protocol.base import digest
from six6_bot.protocol.jobs import THINKING_THREADS
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.protocol.signals import NOTE, Cursor, Signal, SignalKind
from six6_bot.reading import Reading
from six6_bot.store import daily_log
from six6_bot.store.files import RECENT_LOGS
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_SOURCE = "notes"
LOGS_CURSOR = f"{_SOURCE}:logs"
_MOST_NOTES_A_LOG = 200
_NEWS_FOR = timedelta(days=7)


KINDS = (SignalKind(name=NOTE, noun="note", label=lambda note: str(note.facts["label"]), seen_by=THINKING_THREADS),)


class NotesSense:
    """Reads the newest logs. Its cursor has a digest of people's lines in each, so the bot's lines are no change."""

    def read(self, reading: Reading) -> None:
        """Adds a signal for each note in a log that has changed. The journal ignores those that it has already."""
        store = reading.world.store
        today = reading.now.astimezone(reading.settings.zone).date()
        known = reading.cursors.sources.get(LOGS_CURSOR, Cursor()).seen
        present = {}
        names = daily_log.log_names(store)
        for name in names[-RECENT_LOGS:]:
            day = daily_log.day_of(name)
            peoples_lines = daily_log.without_bot_lines(store.read_or_skip(name) or "")
            if day is None or day > today or not peoples_lines:
                continue
            present[name] = digest(peoples_lines, length=8)
            if known.get(name) != present[name]:
                reading.signals += self._signals(reading, name, day, background=today - day > _NEWS_FOR)
        if present != known:
            reading.cursors.sources[LOGS_CURSOR] = Cursor(seen=present, backfilling=False)
            # A deleted note gives no signal, and its dates end only once the cursor is saved.
            still_watched = known.keys() - names[:-RECENT_LOGS]
            reading.cursor_advanced |= any(known[name] != present.get(name) for name in still_watched)

    def _signals(self, reading: Reading, name: str, day: date, *, background: bool) -> list[Signal]:
        signals = []
        for number, note in enumerate(daily_log.notes(reading.world.store, name), 1):
            evidence = note.as_evidence(reading.settings.zone)
            signal = Signal(
                id=evidence.id,
                kind=NOTE,
                at=min(evidence.at, reading.now),
                repo=_SOURCE,
                subject=evidence.subject,
                actor=evidence.by,
                trust="member",
                url=evidence.url,
                title=evidence.note,
                excerpt=shorten(one_line(note.words), WRITERS_CHARACTERS),
                facts={"label": f"note {number} of {day}"},
                background=background,
            )
            signals.append(signal)
        return signals[-_MOST_NOTES_A_LOG:]
