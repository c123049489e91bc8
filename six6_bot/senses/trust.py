"""Decides how far the author of a post is trusted, asking the tracker about their access where that matters."""

from six6_bot.project.people import has_machine_name
from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.errors import Forbidden
from six6_bot.protocol.forge import Comment, Post
from six6_bot.protocol.ports import Access, Tracker
from six6_bot.protocol.signals import Trust
from six6_bot.senses import payloads
from six6_bot.senses.reading import Reading

_MOST_BACKGROUND_LOOKUPS = 15
_MOST_STRANGER_LOOKUPS = 40


class TrustLookup:
    """Looks up people's access to one repository. Each new person costs a request, so the lookups are rationed."""

    def __init__(self, tracker: Tracker, repo: str, *, takes_commands: bool, checks_members: bool = False) -> None:
        self._tracker = tracker
        self._repo = repo
        self.takes_commands = takes_commands
        """Whether this repository's writers command the bot."""
        self._checks_members = checks_members or takes_commands
        self._access_by_login: dict[str, Access | None] = {}

    def of_author(self, reading: Reading, post: Post, *, background: bool) -> Trust:
        """Returns "writer" if the author's write access is confirmed, and otherwise what the payload says.

        A member of the organisation who may only read is an outsider here.
        """
        apparent = payloads.apparent_trust(post)
        if apparent == "bot" or not self._checks_members:
            return apparent
        if self.takes_commands and not background:
            access = self._access_of_new_author(reading, post, apparent)
        else:
            access = self._access_of_past_author(reading, post)
        if access == "write":
            return "writer" if self.takes_commands else "member"
        if access == "read" and post.author_association != "OWNER":
            return "outsider"
        return apparent

    def can_write(self, reading: Reading, login: str) -> bool:
        """Says whether a person has write access."""
        return self._access(reading, login) == "write"

    def _access(self, reading: Reading, login: str) -> Access | None:
        """Asks the tracker once for each person."""
        if self._access_by_login.get(login) is None:
            reading.count_request()
            self._access_by_login[login] = self._tracker.access_of(self._repo, login)
        return self._access_by_login[login]

    def _access_of_new_author(self, reading: Reading, post: Post, apparent: Trust) -> Access | None:
        """Looks up members and commands always, and others up to a limit, so that a crowd cannot spend the requests."""
        is_command = isinstance(post, Comment) and parse_command(post.body) is not None
        if apparent == "member" or is_command or self._can_afford(post.user.login, _MOST_STRANGER_LOOKUPS):
            return self._access(reading, post.user.login)
        return None

    def _access_of_past_author(self, reading: Reading, post: Post) -> Access | None:
        """Looks up a contributor, who may be a private member, and a member, who may only read.

        Only a few are tried, since these posts command nothing.
        """
        login = post.user.login
        if post.author_association not in ("CONTRIBUTOR", "MEMBER", "COLLABORATOR"):
            return None
        if login in self._access_by_login:
            return self._access_by_login[login]
        if not self._can_afford(login, _MOST_BACKGROUND_LOOKUPS):
            return None
        try:
            return self._access(reading, login)
        except Forbidden:
            self._access_by_login[login] = None
            return None

    def _can_afford(self, login: str, most_lookups: int) -> bool:
        return login in self._access_by_login or len(self._access_by_login) < most_lookups


def is_machine(reading: Reading, login: str) -> bool:
    """Says whether an ordinary account is run by a program, by the settings or by a name such as `widget-ci-bot`.

    GitHub does not mark these. What one of them says or labels is no maintainer's reaction.
    """
    settings = reading.settings
    if login.lower() in (name.lower() for name in settings.bots):
        return True
    return has_machine_name(login) and login.lower() not in (name.lower() for name in settings.maintainers)
