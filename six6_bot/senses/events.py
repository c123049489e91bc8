"""Reads a tracker's events: closes, merges, reopenings, labels, assignments and milestones.

The listing is newest first and cannot be asked for a time, so the cursor keeps ids and pages:

- `newest` is the id up to which everything is read.
- If the requests run out before that id is met, a gap is left. `resume` is then the page at which to go on, and
  `resume_newest` is what `newest` becomes once the gap is closed.
- GitHub lists some events late, so the last ten minutes are looked at again. That overlap starts at `since`, and
  `seen` has the events in it that are known.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from six6_bot.actions import verb_named
from six6_bot.protocol.forge import Event
from six6_bot.protocol.outbox import NEEDS_DECISION, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.proof import is_proof
from six6_bot.protocol.signals import Cursor, Signal, item_subject
from six6_bot.senses import payloads
from six6_bot.senses.overlap import OVERLAP, SECOND, move_cursor
from six6_bot.senses.reading import Reading
from six6_bot.senses.trust import TrustLookup, is_machine

_MOST_BACKGROUND_PAGES = 10


@dataclass(frozen=True)
class EventReader:
    """Reads the events of one repository in one run."""

    tracker: Tracker
    repo: str
    trust: TrustLookup
    reading: Reading

    def read(self, cursor: Cursor) -> None:
        """Finishes the gap that an earlier run left, if there is one, and then reads from the newest event."""
        if cursor.resume:
            self._read_pages(cursor)  # This clears `resume`, so the next call starts at the first page.
        self._read_pages(cursor)

    def _read_pages(self, cursor: Cursor) -> None:
        """Reads back from the cursor's page until it meets a known event, the end, or enough of the background."""
        pages_read = 0
        while True:
            self.reading.count_page_request()
            page = self.tracker.events(self.repo, cursor.resume)
            pages_read += 1
            new = [event for event in page.items if event.id > cursor.newest]
            self._add_events(cursor, new + _listed_late(page.items, cursor))
            self._move_overlap(cursor, new)
            is_first_page = not cursor.resume
            if is_first_page:
                cursor.resume_newest = max((event.id for event in new), default=cursor.newest)
            met_known_event = len(new) < len(page.items)
            has_enough_background = pages_read >= _MOST_BACKGROUND_PAGES and self._reaches_background(cursor, new)
            if met_known_event or not new or not page.next:
                break
            if has_enough_background or new[-1].created_at < self.reading.history_start(self.repo):
                cursor.unread_before = new[-1].created_at
                break
            cursor.resume = page.next
            self.reading.cursor_advanced = True
        cursor.newest = cursor.resume_newest
        cursor.resume = ""
        cursor.resume_newest = 0

    def _add_events(self, cursor: Cursor, events: list[Event]) -> None:
        for event in sorted(events, key=lambda event: event.id):
            background = self.reading.is_background(self.repo, cursor, event.created_at)
            self._add_event(event, background=background and not self._closes_a_question(event))
            cursor.seen[str(event.id)] = f"{event.created_at.timestamp():.0f}"

    def _closes_a_question(self, event: Event) -> bool:
        if event.event != "closed" or event.issue is None:
            return False
        return item_subject(self.repo, event.issue.number) in self.reading.asked_subjects

    def _move_overlap(self, cursor: Cursor, new: list[Event]) -> None:
        """Moves the start of the overlap up to ten minutes before the newest event."""
        if new:
            overlap_start = new[0].created_at - OVERLAP
            previous_start = cursor.since or self.reading.history_start(self.repo)
            move_cursor(cursor, max(overlap_start, previous_start))

    def _reaches_background(self, cursor: Cursor, new: list[Event]) -> bool:
        if not new:
            return False
        return self.reading.is_background(self.repo, cursor, new[-1].created_at)

    def _add_event(self, event: Event, *, background: bool) -> None:
        """Adds the event's signal, unless it is too old or an echo of what the bot did."""
        if event.issue is None or event.created_at < self.reading.history_start(self.repo):
            return
        if is_proof(event.issue):
            return
        by_machine = is_machine(self.reading, event.doer.login)
        by_issue_form = event.doer.login == event.issue.user.login
        if event.event in ("assigned", "milestoned") and (by_machine or by_issue_form or event.doer.is_bot):
            self.reading.triaged_by_programs.add(item_subject(self.repo, event.issue.number))
        signal = payloads.event_signal(self.repo, event)
        if signal is None:
            return
        by_person = signal.trust != "bot"
        on_bot_issue = self.tracker.is_own(self.repo, event.issue)
        is_answer = by_person and signal.kind in ("closed", "reopened")
        if on_bot_issue and not is_answer:
            return
        if self._was_done_by_bot(event, signal):
            return
        is_about_asking = signal.state.lower() == NEEDS_DECISION
        could_settle_a_question = on_bot_issue or signal.kind == "closed" or is_about_asking
        needs_lookup = could_settle_a_question and by_person and self.trust.takes_commands and not background
        if by_machine and not is_about_asking:
            signal.trust = "bot"
        elif needs_lookup and self.trust.can_write(self.reading, signal.actor):
            signal.trust = "writer"
        signal.background = background
        self.reading.signals.append(signal)

    def _was_done_by_bot(self, event: Event, signal: Signal) -> bool:
        """Says whether the bot caused the event. An event carries no marker, so it is matched to the outbox."""
        if not any(_could_have_caused(write, signal) for write in self._writes_by_number.get(signal.number, [])):
            return False
        return self.tracker.is_self(event.doer)

    @cached_property
    def _writes_by_number(self) -> dict[int, list[Write]]:
        by_number = defaultdict(list)
        for write in self.reading.bot_writes:
            by_number[write.action.number].append(write)
        return by_number


def _could_have_caused(write: Write, signal: Signal) -> bool:
    """Says whether the write makes this change to this issue, and was claimed when the change happened."""
    action = write.action
    if action.repo != signal.repo or action.number != signal.number:
        return False
    if verb_named(action.verb).causes_signal != signal.kind:
        return False
    if write.claimed_at is None or write.claimed_until is None:
        return False
    return write.claimed_at - SECOND <= signal.at <= write.claimed_until


def _listed_late(events: list[Event], cursor: Cursor) -> list[Event]:
    """Returns the events in the overlap that were not yet listed when a newer one was read."""
    if cursor.since is None:
        return []
    in_overlap = [event for event in events if event.created_at >= cursor.since]
    return [event for event in in_overlap if event.id <= cursor.newest and str(event.id) not in cursor.seen]
