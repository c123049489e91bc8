"""Reads a tracker's listing of comments, oldest change first, for writers' commands and talk, and for edits.

A comment's command comes from here alone, so reading a thread again cannot repeat one.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from six6_bot.protocol.base import digest
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.forge import Comment
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import TALK, THOUGHT, Cursor, Signal, SignalKind
from six6_bot.protocol.talk import UNADDRESSED
from six6_bot.reading import Reading
from six6_bot.sources.github.edited_commands import as_latest_version
from six6_bot.sources.github.trust import TrustLookup
from six6_bot.sources.hearing import Place, hear, is_conversation, is_from_the_past, place_of, post_on_thread
from six6_bot.threads.reader import OVERLAP
from six6_bot.threads.timeline import apparent_trust


def _label_command(signal: Signal) -> str:
    """Names the source of a command that was not given under an issue or pull request."""
    return "a comment on a commit" if THOUGHT in signal.facts else "the command line"


KINDS = (
    SignalKind(name="command", noun="command", label=_label_command),
    SignalKind(name=TALK, noun="message", label=_label_command),
)

_SECOND = timedelta(seconds=1)
"""The precision of GitHub's times."""
_COMMENTS_IN_A_BURST = 100
_MOST_LATEST_PAGES = 10


@dataclass
class CommentReader:
    """Reads one repository in one run. The cursor's `seen` has the time and a digest of each comment in the overlap."""

    tracker: Tracker
    repo: str
    trust: TrustLookup
    reading: Reading
    touched: set[int] = field(default_factory=set)
    """The threads on which somebody has written or edited a comment."""
    is_finished: bool = False
    _unplaced: list[Comment] = field(default_factory=list)

    def read(self, first_from: datetime) -> None:
        """Reads on from the cursor. A first reading begins at `first_from`."""
        reading = self.reading
        cursor = reading.cursor(self.repo, "comments")
        with reading.source(self.repo, "conversation", "error" if self.trust.takes_commands else "warn"):
            self._read_listing(cursor, cursor.since or first_from)
            cursor.backfilling = False
            self.is_finished = True
        if self.trust.takes_commands and not self.is_finished and self.repo not in reading.new_repos:
            with reading.source(self.repo, "conversation", "error"):
                self._read_latest_commands()

    def _read_listing(self, cursor: Cursor, start: datetime) -> None:
        """Reads pages until the listing ends or the requests run out, and moves the cursor as far as it got."""
        since = start
        reached = start
        link = ""
        overlap = _SECOND
        try:
            while True:
                self.reading.count_request()
                page = self.tracker.comments(self.repo, since, link)
                for comment in page.items:
                    self._take_if_changed(comment, cursor)
                    reached = max(reached, comment.updated_at)
                if not page.next:
                    break
                self.reading.cursor_advanced = True
                # Asking anew from the time reached skips no comment, as the next page can when an earlier one moves.
                link = "" if reached - _SECOND > since else page.next
                since = max(since, reached - _SECOND)
            # A crowded overlap is given up once the lag has passed, since it would cost every idle run several pages.
            is_crowded = len(cursor.seen) >= _COMMENTS_IN_A_BURST and reached < self.reading.now - OVERLAP
            overlap = -_SECOND if is_crowded else OVERLAP
        finally:
            cursor.since = max(start, reached - overlap)
            oldest_kept = (cursor.since - _SECOND).timestamp()
            cursor.seen = {key: seen for key, seen in cursor.seen.items() if int(seen.split()[0]) >= oldest_kept}

    def _take_if_changed(self, comment: Comment, cursor: Cursor) -> None:
        version = f"{comment.updated_at.timestamp():.0f} {digest(comment.model_dump_json(), length=6)}"
        if cursor.seen.get(str(comment.id)) == version:
            return
        if self.tracker.is_own(self.repo, comment):
            if self.trust.takes_commands:
                self.reading.note_own_post(self.repo, comment)
        elif not comment.user.is_bot:
            self.touched.add(comment.number)
            self._take_command(comment)
        cursor.seen[str(comment.id)] = version

    def take_follow_ups(self) -> None:
        """Hears the comments whose thread has turned out to be a conversation, once the threads are read."""
        with self.reading.source(self.repo, "conversation", "error"):
            for comment in self._unplaced:
                if is_conversation(self.reading, self.repo, comment.number):
                    self._take_command(comment, Place.CONVERSATION)

    def _take_command(self, comment: Comment, place: Place | None = None) -> None:
        """Adds the comment's command or talk, if that is to be obeyed."""
        reading = self.reading
        if not self.trust.takes_commands:
            return
        # An answer to an open question is never history, even if the cursors were deleted.
        is_history = is_from_the_past(reading, self.repo, comment)
        if is_history and not reading.awaits_answer(self.repo, comment.number):
            return
        post = post_on_thread(self.repo, comment.number, comment, comment.id)
        signal = hear(reading, post, comment.body, place or place_of(reading, self.repo, comment.number))
        if signal is None and place is None and not is_history:
            self._unplaced.append(comment)
        if signal is None or (is_history and not command_named(signal.state).answer):
            return
        talk_after = reading.cursors.talk_after
        if UNADDRESSED in signal.facts and talk_after and comment.created_at <= talk_after:
            return  # It was written to people, and an edit does not make it an order.
        if not self.trust.has_looked_up(comment.user.login):
            reading.count_request()
        if self.trust.can_write(comment.user.login):
            reading.signals.append(as_latest_version(reading, signal))

    def _read_latest_commands(self) -> None:
        """Adds maintainers' commands from the newest comments, so that they do not wait behind a flood.

        The cursor stays. When it reaches these comments, the journal already has their commands.
        """
        likely = []
        possible = []
        latest = self.reading.all_pages(partial(self.tracker.latest_comments, self.repo), _MOST_LATEST_PAGES)
        for comment in reversed(latest):
            is_known = self.reading.world.people.is_maintainer(self.repo, comment.user.login)
            if is_known or apparent_trust(comment) == "member":
                likely.append(comment)
            elif comment.author_association == "CONTRIBUTOR":  # That is how a private member appears.
                possible.append(comment)
        # Each new person costs a lookup, so the likely ones go first in case the requests run out.
        for comment in likely + possible:
            if not self.tracker.is_own(self.repo, comment):
                self._take_command(comment)
