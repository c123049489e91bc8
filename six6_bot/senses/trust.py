"""Decides how far the author of a post is trusted, asking the tracker about write access where that matters."""

from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.errors import Forbidden
from six6_bot.protocol.forge import Comment, Post
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import Trust
from six6_bot.senses import payloads
from six6_bot.senses.reading import Reading

_MOST_BACKGROUND_LOOKUPS = 15
_MOST_STRANGER_LOOKUPS = 40


class TrustLookup:
    """Looks up who can write to one repository. Each new person costs a request, so the lookups are rationed."""

    def __init__(self, tracker: Tracker, repo: str, *, takes_commands: bool) -> None:
        self._tracker = tracker
        self._repo = repo
        self.takes_commands = takes_commands
        """Whether this repository's writers command the bot. In any other, nobody is looked up."""
        self._looked_up: set[str] = set()

    def of_author(self, reading: Reading, post: Post, *, background: bool) -> Trust:
        """Returns "writer" if the author's write access is confirmed, and otherwise what the payload says."""
        apparent = payloads.apparent_trust(post)
        if apparent == "bot" or not self.takes_commands:
            return apparent
        if background:
            is_writer = self._is_past_author_a_writer(reading, post)
        else:
            is_writer = self._is_worth_a_lookup(post, apparent) and self.can_write(reading, post.user.login)
        return "writer" if is_writer else apparent

    def can_write(self, reading: Reading, login: str) -> bool:
        """Asks the tracker whether a person has write access. It keeps its answers, so only the first is counted."""
        if login not in self._looked_up:
            reading.count_request()
            self._looked_up.add(login)
        return self._tracker.can_write(self._repo, login)

    def _is_worth_a_lookup(self, post: Post, apparent: Trust) -> bool:
        """Allows members and commands always, and others up to a limit, so that a crowd cannot use up the requests."""
        is_command = isinstance(post, Comment) and parse_command(post.body) is not None
        if apparent == "member" or is_command:
            return True
        return self._can_afford(post.user.login, _MOST_STRANGER_LOOKUPS)

    def _is_past_author_a_writer(self, reading: Reading, post: Post) -> bool:
        """Looks up a contributor, who may be a private member. Only a few are tried, as history commands nothing."""
        if post.author_association != "CONTRIBUTOR":
            return False
        if not self._can_afford(post.user.login, _MOST_BACKGROUND_LOOKUPS):
            return False
        try:
            return self.can_write(reading, post.user.login)
        except Forbidden:
            return False

    def _can_afford(self, login: str, most_lookups: int) -> bool:
        return login in self._looked_up or len(self._looked_up) < most_lookups
