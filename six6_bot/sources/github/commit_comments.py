"""Reads the commands and the talk in writers' comments on the bot's commits, each of which is a thought."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Forbidden, Gone
from six6_bot.protocol.forge import CommitComment
from six6_bot.protocol.outbox import marker_in
from six6_bot.protocol.signals import THOUGHT, Cursor, Signal, commit_subject
from six6_bot.reading import Reading
from six6_bot.sources.github.edited_commands import as_latest_version, was_refused
from six6_bot.sources.github.trust import TrustLookup
from six6_bot.sources.hearing import Place, hear
from six6_bot.text.inert import one_line
from six6_bot.threads.erasure.commits import as_it_stands

_HEARD_WITHIN = timedelta(days=30)
_OWN_MESSAGE = re.compile(r"[a-z-]+: (?P<thought>.*)\n\n\[skip ci\]")
_FIRST_ID = re.compile(r"(?m)^(?:Found by [a-z ]+|About) \((?P<id>[\w-]+)\)\.$")


@dataclass(frozen=True)
class CommitCommentReader:
    """GitHub lists these oldest first, and not from a time on. So the cursor has the last page and the last id."""

    forge: Forge
    repo: str
    trust: TrustLookup
    reading: Reading

    def read(self) -> None:
        """Adds a signal for each new command. It takes one request while nothing is new."""
        cursor = self.reading.cursor(self.repo, "commit comments")
        with suppress(Forbidden, Gone):
            self._read_pages(cursor)

    def _read_pages(self, cursor: Cursor) -> None:
        number = int(cursor.resume or 1)
        may_have_shifted = True
        while True:
            self.reading.count_request()
            page = self.forge.commit_comments(self.repo, number)
            # Deleting old comments moves later ones to earlier pages.
            may_have_shifted &= number > 1 and (not page.items or page.items[0].id > cursor.newest)
            if may_have_shifted:
                number -= 1
                continue
            for comment in page.items:
                if comment.id > cursor.newest:
                    self._add_if_command(comment)
                    cursor.newest = comment.id
                elif comment.updated_at > comment.created_at and was_refused(self.reading, self._id_of(comment)):
                    self._add_if_edited(comment)
            if number != int(cursor.resume or 1):
                cursor.resume = str(number)
                self.reading.cursor_advanced = True
            if not page.next:
                return
            number += 1

    def _add_if_command(self, comment: CommitComment) -> None:
        reading = self.reading
        heard_from = max(reading.watched_since(self.repo), reading.now - _HEARD_WITHIN)
        if comment.created_at < heard_from or comment.user.is_bot or marker_in(comment.body):
            return
        signal = self._heard(comment)
        if signal is None:
            return
        reading.cursor_advanced = True  # Or every idle run would look it up again.
        reading.count_request()
        if not self.trust.can_write(comment.user.login):
            return
        reading.count_request()
        with suppress(Gone):
            message = as_it_stands(reading.world.store, self.forge.diff(self.repo, comment.commit_id).message)
            if _OWN_MESSAGE.match(message):
                thought_id = _FIRST_ID.search(message)
                signal.title = one_line(message.partition("\n")[0].partition(": ")[2])
                signal.facts[THOUGHT] = thought_id["id"] if thought_id else ""
                reading.signals.append(signal)

    def _add_if_edited(self, comment: CommitComment) -> None:
        """Reads a refused command again. Its first signal knows the commit, so that takes no request for it."""
        first = self.reading.journal.get(self._id_of(comment))
        present = self._heard(comment)
        if first is None or present is None:
            return
        present.at = comment.updated_at
        present.title = first.title
        present.facts[THOUGHT] = first.facts[THOUGHT]
        latest = as_latest_version(self.reading, present)
        if latest.id != first.id and self.trust.can_write(comment.user.login):
            self.reading.signals.append(latest)

    def _id_of(self, comment: CommitComment) -> str:
        return f"{commit_subject(self.repo, comment.commit_id)}:command:{comment.id}"

    def _heard(self, comment: CommitComment) -> Signal | None:
        """Returns the signal without its thought. With no model, a bare answer counts for nothing here."""
        post = Signal(
            id=self._id_of(comment),
            kind="command",
            at=comment.created_at,
            repo=self.repo,
            subject=commit_subject(self.repo, comment.commit_id),
            actor=comment.user.login,
            trust="writer",
            url=comment.html_url,
        )
        signal = hear(self.reading, post, comment.body, Place.OWN_OTHER)
        return None if signal and signal.kind == "command" and "bare" in signal.facts else signal
