"""Reads a tracker's issues and comments, which are listed in the order in which they were last updated."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from six6_bot.project.item import TrackerItem
from six6_bot.protocol.base import digest
from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.forge import BEFORE_GITHUB, Comment, Issue, Page, Post
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import UNREAD, Cursor, Signal, item_subject
from six6_bot.senses import payloads
from six6_bot.senses.edited_commands import as_latest_version
from six6_bot.senses.edits import edit_signal, fields_signal
from six6_bot.senses.overlap import OVERLAP, SECOND, move_cursor
from six6_bot.senses.reading import Reading
from six6_bot.senses.trust import TrustLookup, is_machine

P = TypeVar("P", Issue, Comment)
FetchPage = Callable[[str, datetime, str], Page[P]]
"""Takes the repository, the time from which to list, and the link to a later page or nothing."""
ToSignals = Callable[[P, bool], list[Signal]]
"""Takes a post, and whether it is background."""

_POSTS_IN_BULK_EDIT = 100
_MOST_LATEST_PAGES = 10


@dataclass
class PostReader:
    """Reads the issues and comments of one repository in one run."""

    tracker: Tracker
    repo: str
    trust: TrustLookup
    reading: Reading
    openings: dict[int, Signal] = field(default_factory=dict)
    """The openings that it has read, by number. They are not stored yet, so facts can still be added."""
    changed: dict[int, Issue] = field(default_factory=dict)
    """The issues and pull requests that are new or have changed, by number."""

    def read_issues(self, cursor: Cursor) -> None:
        """Adds the signals of the issues and pull requests that changed since the cursor."""
        self._read_listing(cursor, self.tracker.issues, self._issue_signals)

    def read_open_threads(self, cursor: Cursor, fetch: FetchPage[Issue]) -> None:
        """Adds the signals of every open thread, however old. This is done once, over as many runs as it takes."""

        def fetch_unread(repo: str, since: datetime, link: str) -> Page[Issue]:
            page = fetch(repo, since, link)
            # Those that need no reading stay on the page, since the cursor moves by their times.
            for issue in page.items:
                if issue.number in self.changed or self._is_by_bot(issue):
                    cursor.seen[str(issue.number)] = _version(issue)
            return page

        cursor.since = cursor.since or BEFORE_GITHUB
        self._read_listing(cursor, fetch_unread, self._issue_signals)
        cursor.seen = {}
        cursor.backfilling = False
        self.reading.cursor_advanced = True

    def read_comments(self, cursor: Cursor) -> None:
        """Adds the signals of the comments that changed since the cursor."""
        self._read_listing(cursor, self.tracker.comments, self._comment_signals)

    def read_latest_commands(self) -> None:
        """Adds maintainers' commands from the newest comments, so that they do not wait behind a flood.

        The cursor stays. When it reaches these comments, the log already has their signals.
        """
        watched_since = self.reading.watched_since(self.repo)
        recent = [comment for comment in reversed(self._latest_comments()) if comment.created_at >= watched_since]
        known_writers = {signal.actor for signal in self.reading.log.after(0) if signal.trust == "writer"}
        likely = []
        possible = []
        for comment in recent:
            if payloads.apparent_trust(comment) == "member" or comment.user.login in known_writers:
                likely.append(comment)
            elif comment.author_association == "CONTRIBUTOR":  # That is how a private member appears.
                possible.append(comment)
        # Each new person costs a lookup, so the likely ones go first in case the requests run out.
        for comment in likely + possible:
            if parse_command(comment.body) and not self._is_by_bot(comment):
                self.reading.signals += self._comment_signals(comment, background=False)

    def _latest_comments(self) -> list[Comment]:
        """Returns the newest few pages of comments, newest first."""
        comments: list[Comment] = []
        link = ""
        for _ in range(_MOST_LATEST_PAGES):
            self.reading.count_request()
            page = self.tracker.latest_comments(self.repo, link)
            comments += page.items
            if not page.next:
                break
            link = page.next
        return comments

    def _read_listing(self, cursor: Cursor, fetch: FetchPage[P], to_signals: ToSignals[P]) -> None:
        """Reads pages until the listing ends or the requests run out, and moves the cursor as far as it got."""
        start = cursor.since or self.reading.history_start(self.repo)
        since = start
        reached = start
        link = ""
        is_finished = False
        try:
            while True:
                self.reading.count_page_request()
                page = fetch(self.repo, since, link)
                for post in page.items:
                    self._add_if_changed(post, cursor, to_signals)
                    reached = max(reached, post.updated_at)
                if not page.next:
                    break
                self.reading.cursor_advanced = True
                # Asking anew from the time reached cannot skip a post, as the next page can when an earlier one moves.
                if reached - SECOND > since:
                    since = reached - SECOND
                    link = ""
                else:
                    link = page.next
            is_finished = True
        finally:
            overlap = OVERLAP if is_finished else SECOND
            move_cursor(cursor, max(start, reached - overlap))
        self._pass_bulk_edit(cursor, reached)

    def _pass_bulk_edit(self, cursor: Cursor, reached: datetime) -> None:
        """Gives up a crowded overlap once the lag has passed, since it would cost every idle run several pages."""
        if len(cursor.seen) >= _POSTS_IN_BULK_EDIT and reached < self.reading.now - OVERLAP:
            move_cursor(cursor, reached + SECOND)

    def _add_if_changed(self, post: P, cursor: Cursor, to_signals: ToSignals[P]) -> None:
        """Adds the post's signals, unless the cursor knows this version of it or the bot wrote it."""
        key = str(post.number if isinstance(post, Issue) else post.id)
        version = _version(post)
        if cursor.seen.get(key) == version:
            return
        if not self._is_by_bot(post):
            background = self.reading.is_background(self.repo, cursor, post.updated_at) and not self._is_answer(post)
            for signal in to_signals(post, background):
                signal.background = background or self._is_from_the_past(signal)
                self.reading.signals.append(signal)
        elif self.trust.takes_commands:
            self.reading.note_own_post(self.repo, post)
        cursor.seen[key] = version

    def _is_answer(self, post: Post) -> bool:
        """Says whether the post answers an open question. That is never history, though the cursors were deleted."""
        if not isinstance(post, Comment) or not self.trust.takes_commands:
            return False
        if not self.reading.awaits_answer(self.repo, post.number):
            return False
        command = parse_command(post.body)
        return command is not None and command.name in self.reading.answer_commands

    def _is_from_the_past(self, signal: Signal) -> bool:
        """Says whether a signal is background however late it is read, as a report from before the first run is."""
        if signal.kind in ("issue", "pull") and signal.at < self.reading.watched_since(self.repo):
            return True
        return self._is_before_history(signal.at)

    def _is_before_history(self, at: datetime) -> bool:
        return at < self.reading.history_start(self.repo)

    def _is_by_bot(self, post: Post) -> bool:
        return self.tracker.is_own(self.repo, post)

    def _issue_signals(self, issue: Issue, background: bool) -> list[Signal]:
        """Returns the opening of a new issue or the edit of a known one, and its close or else its labels."""
        closing = payloads.closing_signal(self.repo, issue)
        item = self.reading.world.item(item_subject(self.repo, issue.number))
        if item is None or item.opening is None:
            opening = self.openings.get(issue.number) or self._opening_signal(issue, background)
            self.openings[issue.number] = opening
            signals = [opening, closing]
        else:
            signals = [closing, edit_signal(item, issue)]
        self.changed[issue.number] = issue
        fields = fields_signal(self.repo, item, issue, was_relabelled=issue.number in self._relabelled_numbers)
        if fields and self._is_echo(fields, item):
            self.reading.echoes.append(fields)
        else:
            signals.append(fields)
        return [signal for signal in signals if signal is not None]

    @cached_property
    def _relabelled_numbers(self) -> set[int]:
        """The threads whose labels have changed by the events of this run, which are read before the issues."""
        changes = [signal for signal in self.reading.signals if signal.kind in ("labeled", "unlabeled")]
        return {change.number for change in changes if change.repo == self.repo}

    def _is_echo(self, fields: Signal, item: TrackerItem | None) -> bool:
        """Says whether the labels and assignees differ from the known ones only by what the bot has set itself."""
        if item is None:
            return False
        known = {*item.labels, *item.assignees}
        present = {*str(fields.facts["labels"]).splitlines(), *str(fields.facts["assignees"]).split()}
        return {name.lower() for name in known ^ present} <= self._names_set_by_bot[fields.number]

    @cached_property
    def _names_set_by_bot(self) -> dict[int, set[str]]:
        names: dict[int, set[str]] = defaultdict(set)
        for write in self.reading.bot_writes:
            action = write.action
            if action.repo == self.repo:
                names[action.number] |= {name.lower() for name in [*action.labels, *action.assignees]}
        return names

    def _opening_signal(self, issue: Issue, background: bool) -> Signal:
        trust = self.trust.of_author(self.reading, issue, background=background)
        opening = payloads.issue_signal(self.repo, issue, trust)
        self._mark_if_by_machine(opening)
        is_assigned_to_another = any(user.login != issue.user.login for user in issue.assignees)
        is_triaged = issue.milestone or is_assigned_to_another
        if is_triaged and opening.subject not in self.reading.triaged_by_programs:
            opening.facts["triaged"] = True
        if self._is_before_history(issue.created_at):
            opening.facts[UNREAD] = issue.comments > 0
        return opening

    def _comment_signals(self, comment: Comment, background: bool) -> list[Signal]:
        """Returns the signal for a person's comment, and another for its command if that is to be obeyed."""
        trust = self.trust.of_author(self.reading, comment, background=background)
        if trust == "bot":
            return []
        signal = payloads.comment_signal(self.repo, comment, trust)
        self._mark_if_by_machine(signal)
        if comment.number in self._bot_issue_numbers:
            signal.refs = []  # To mention a report under the bot's question is not to handle it.
        if trust != "writer" or background:
            return [signal]
        command = parse_command(comment.body, self.reading.text_commands)
        if command is None or self._is_edit_of_history(signal):
            return [signal]
        return [signal, as_latest_version(self.reading, payloads.command_signal(self.repo, comment, command))]

    def _mark_if_by_machine(self, signal: Signal) -> None:
        """Keeps a machine account's post from passing for a maintainer's. Its commands are still obeyed."""
        if signal.by_maintainer and is_machine(self.reading, signal.actor):
            signal.trust = "bot"
            signal.facts.pop("may_be_answer", None)

    def _is_edit_of_history(self, comment_signal: Signal) -> bool:
        """Says whether the comment is an old one that was edited, which must not become a command."""
        stored = self.reading.log.get(comment_signal.id)
        if stored is not None and stored.background:
            return True
        return self._is_before_history(comment_signal.at)

    @cached_property
    def _bot_issue_numbers(self) -> set[int]:
        """The numbers of the Issues that the bot opened for its ideas and questions."""
        numbers = {idea.number for idea in self.reading.idea_issues if idea.repo == self.repo}
        for write in self.reading.bot_writes:
            if write.attention and write.action.repo == self.repo and write.receipt:
                numbers.add(write.receipt.number)
        return numbers


def _version(post: Post) -> str:
    return f"{post.updated_at.timestamp():.0f} {digest(post.model_dump_json(), length=6)}"
