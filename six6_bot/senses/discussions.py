"""Reads the questions in Discussions that wait for an answer. Only GraphQL has them.

The cursor's `seen` has the version that was last read of each waiting question, or nothing for one that is to be read.
`since` is the latest change that was listed, and `resume` the page at which the first reading goes on.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from six6_bot.project.item import TrackerItem
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Forbidden, NoBulkAnswer, Notice
from six6_bot.protocol.forge import Comment, Post
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import UNREAD, Cursor, Signal, Trust, item_subject
from six6_bot.protocol.threads import Discussion, DiscussionPage, DiscussionThread
from six6_bot.senses import payloads, unseen
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.senses.reading import Reading
from six6_bot.senses.trust import TrustLookup, is_machine
from six6_bot.text.inert import outside_line

SOURCE = "discussions"
QUESTIONS_IN_A_QUERY = 10
_MOST_LOOKED_UP = 25
_MOST_PAGES_OF_CHANGES = 10


@dataclass
class DiscussionReader:
    """Reads the questions of one repository in one run. With nothing new, that takes one request."""

    forge: Forge
    repo: str
    trust: TrustLookup
    reading: Reading

    @cached_property
    def _cursor(self) -> Cursor:
        return self.reading.cursor(self.repo, SOURCE)

    def read(self) -> None:
        """Adds what is new. Where Discussions cannot be read, that is a note and no fault."""
        try:
            self._list_changes()
            self._list_old_questions()
            self._read_changed_questions()
        except Forbidden:
            self.reading.notices.append(unseen.lacks_permission(self.repo, "discussions"))
        except NoBulkAnswer:
            message = f"Questions in Discussions in {self.repo}, because GitHub's GraphQL API did not answer"
            self.reading.notices.append(Notice(f"{self.repo} discussions", "info", message, "Each run tries again."))

    def close_all(self) -> None:
        """Ends the known questions of a repository whose Discussions were switched off."""
        cursor = self.reading.cursors.sources.pop(f"{self.repo}:{SOURCE}", None)
        for number in map(int, cursor.seen if cursor else []):
            self._add_end(number, self.reading.now, "switched off")

    def _list_changes(self) -> None:
        """Lists back to the last change that is known.

        No listing tells of a deletion, so the first request also looks up some known questions, others each time.
        """
        known = sorted(map(int, self._cursor.seen), key=lambda number: digest(number, self.reading.now))
        first = self._fetch_page("", also=known[:_MOST_LOOKED_UP])
        for number, discussion in first.by_number.items():
            self._note(number, discussion)
        page = first.page
        since = self._cursor.since
        for pages_read in range(1, _MOST_PAGES_OF_CHANGES + 1):
            for discussion in page.items:
                self._note(discussion.number, discussion)
            if not page.next or since is None or page.items[-1].updated_at <= since:
                break
            self.reading.cursor_advanced = True
            if pages_read == _MOST_PAGES_OF_CHANGES:
                self._cursor.backfilling = True  # So many have changed that listing the waiting ones is cheaper.
                break
            with self.reading.without_a_break():
                page = self._fetch_page(page.next).page
        if first.page.items:
            self._cursor.since = first.page.items[0].updated_at
        if not first.page.next:
            self._cursor.backfilling = False

    def _list_old_questions(self) -> None:
        while self._cursor.backfilling:
            page = self._fetch_page(self._cursor.resume, only_waiting=True).page
            for discussion in page.items:
                self._note(discussion.number, discussion)
            self._cursor.resume = page.next
            self._cursor.backfilling = bool(page.next)
            self.reading.cursor_advanced = True

    def _fetch_page(self, page: str, *, only_waiting: bool = False, also: list[int] | None = None) -> DiscussionPage:
        self.reading.count_request()
        return self.forge.bulk.discussions(self.repo, page, only_waiting=only_waiting, also=also or [])

    def _note(self, number: int, discussion: Discussion | None) -> None:
        """Marks a question to be read if it is new or has changed."""
        known_version = self._cursor.seen.get(str(number))
        is_of_interest = known_version is not None or (discussion is not None and discussion.awaits_answer)
        if is_of_interest and (discussion is None or known_version != _version(discussion)):
            self._cursor.seen[str(number)] = ""

    def _read_changed_questions(self) -> None:
        numbers = sorted((int(number) for number, version in self._cursor.seen.items() if not version), reverse=True)
        for start in range(0, len(numbers), QUESTIONS_IN_A_QUERY):
            self.reading.count_page_request()
            threads = self.forge.bulk.discussion_threads(self.repo, numbers[start : start + QUESTIONS_IN_A_QUERY])
            for number, thread in threads.items():
                with self.reading.without_a_break():
                    self._add_question(number, thread)
                self.reading.cursor_advanced = True

    def _add_question(self, number: int, thread: DiscussionThread | None) -> None:
        stored = self._stored(number)
        if thread is None:
            if stored and stored.is_open:
                self.reading.signals.append(payloads.gone_signal(self.repo, number, self.reading.now))
            del self._cursor.seen[str(number)]
            return
        discussion = thread.discussion
        if discussion.awaits_answer or (stored and stored.is_open):
            self.reading.signals += self._opening_or_changes(thread, stored) + self._new_comments(thread)
        if discussion.awaits_answer:
            self._cursor.seen[str(number)] = _version(discussion)
            return
        del self._cursor.seen[str(number)]
        at, reason = discussion.ending or (self.reading.now, "no longer a question")
        self._add_end(number, at, reason)

    def _opening_or_changes(self, thread: DiscussionThread, stored: TrackerItem | None) -> list[Signal]:
        make = ItemSignals(self.repo, thread.discussion.number, thread.opening.html_url)
        now = self.reading.now
        signals = []
        if stored is None or stored.opening is None:
            opening = make.discussion(thread.opening, thread.title, self._trust_of(thread.opening))
            opening.facts[UNREAD] = not thread.has_every_comment
            opening.background = self._is_background(opening.at)
            signals.append(opening)
        elif outside_line(thread.title) != stored.title:
            signals.append(make.new_title(now, thread.title))
        if stored and stored.closed and thread.discussion.awaits_answer:
            signals.append(make.state("reopened", now))
        return signals

    def _new_comments(self, thread: DiscussionThread) -> list[Signal]:
        """Returns comments and replies alike. None is a command, since the bot could not answer it there."""
        signals = []
        for post in sorted(thread.comments, key=lambda post: post.created_at):
            comment = Comment.on(thread.discussion.number, post)
            signal_id = payloads.comment_id(self.repo, comment)
            if post.user.is_bot or self.reading.log.get(signal_id):
                continue
            signal = payloads.comment_signal(self.repo, comment, self._trust_of(post))
            signal.facts.pop("may_be_answer", None)
            signal.background = self._is_background(signal.at)
            signals.append(signal)
        return signals

    def _add_end(self, number: int, at: datetime, reason: str) -> None:
        stored = self._stored(number)
        if stored and stored.is_open:
            at = max(at, stored.last_state.at) if stored.last_state else at
            self.reading.signals.append(ItemSignals(self.repo, number, stored.opened.url).state("closed", at, reason))

    def _trust_of(self, post: Post) -> Trust:
        if is_machine(self.reading, post.user.login):
            return "bot"
        return self.trust.of_author(self.reading, post, background=self._is_background(post.created_at))

    def _is_background(self, at: datetime) -> bool:
        earliest = max(self.reading.watched_since(self.repo), self.reading.history_start(self.repo))
        return self.repo in self.reading.new_repos or at < earliest

    def _stored(self, number: int) -> TrackerItem | None:
        return self.reading.world.item(item_subject(self.repo, number))


def _version(discussion: Discussion) -> str:
    return digest(discussion.model_dump_json(), length=8)
