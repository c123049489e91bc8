"""Reads one repository's issues, comments and events from where the last run stopped."""

from six6_bot.protocol.errors import Level
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import THOUGHT, Signal
from six6_bot.senses.closes import drop_repeated_closes
from six6_bot.senses.events import EventReader
from six6_bot.senses.item_lookups import ItemLookups
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.posts import PostReader
from six6_bot.senses.reading import Reading
from six6_bot.senses.trust import TrustLookup


def _label_command(signal: Signal) -> str:
    """Names the source of a command that was not given under an issue or pull request."""
    return "a comment on a commit" if THOUGHT in signal.facts else "the command line"


KINDS = (
    SignalKind(
        name="issue",
        noun="issue",
        seen_by=("watcher", "librarian", "dreamer"),
        read_by_daydream=True,
        read_by_meditation=True,
    ),
    SignalKind(name="pull", noun="pull request", seen_by=("dreamer",), read_by_daydream=True, read_by_meditation=True),
    SignalKind(name="edited", noun="edit"),
    SignalKind(name="comment", noun="comment", seen_by=("watcher", "librarian"), read_by_meditation=True),
    SignalKind(name="command", noun="command", label=_label_command),
    SignalKind(name="closed", noun="close"),
    SignalKind(name="reopened", noun="reopening"),
    SignalKind(name="labeled", noun="label change"),
    SignalKind(name="unlabeled", noun="label change"),
    SignalKind(name="triaged", noun="triage step"),
)


class ConversationSense:
    """Reads what people say and do in a tracker. Only one repository `takes_commands`, which is the home.

    With `checks_members`, members' access is looked up although they command nothing, as in a local mind's own
    repository.
    """

    def __init__(self, tracker: Tracker, repo: str, *, takes_commands: bool, checks_members: bool = False) -> None:
        self._tracker = tracker
        self._repo = repo
        self._takes_commands = takes_commands
        self._trust = TrustLookup(tracker, repo, takes_commands=takes_commands, checks_members=checks_members)

    def read(self, reading: Reading) -> None:
        self.read_listings(reading)

    def read_listings(self, reading: Reading) -> PostReader:
        """Reads the three listings, each with a cursor and a share of its own. Returns the reader of the posts."""
        posts = PostReader(self._tracker, self._repo, self._trust, reading)
        events = EventReader(self._tracker, self._repo, self._trust, reading)
        listings = {"comments": posts.read_comments, "events": events.read, "issues": posts.read_issues}
        on_failure: Level = "error" if self._takes_commands else "warn"
        finished = set()
        signals_before = len(reading.signals)
        for name, read_listing in listings.items():
            cursor = reading.cursor(self._repo, name)
            with reading.source(self._repo, "conversation", on_failure):
                read_listing(cursor)
                cursor.backfilling = False
                finished.add(name)
        reading.signals[signals_before:] = drop_repeated_closes(reading.signals[signals_before:], reading.log)
        self._look_up_closers(reading)
        if finished == listings.keys():
            reading.caught_up.add(self._repo)
        is_first_run = self._repo in reading.new_repos
        if self._takes_commands and "comments" not in finished and not is_first_run:
            with reading.source(self._repo, "conversation", "error"):
                posts.read_latest_commands()
        return posts

    def _look_up_closers(self, reading: Reading) -> None:
        """Reads who closed an issue with an open question, where the repository's events lag."""
        lookups = ItemLookups(self._tracker, self._repo, reading)
        closes = [signal for signal in reading.signals if signal.kind == "closed" and signal.repo == self._repo]
        with reading.source(self._repo, "conversation"):
            for closing in closes:
                if closing.subject in reading.asked_subjects and not closing.actor:
                    lookups.find_closer(closing, self._trust)
