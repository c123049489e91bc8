"""Decides how far the author of a post or a step is trusted, and looks up their access where that matters."""

from dataclasses import dataclass, field

from six6_bot.protocol.errors import Forbidden
from six6_bot.protocol.forge import Post
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import Access, Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Trust
from six6_bot.threads.event import GHOST, Event
from six6_bot.threads.people import People
from six6_bot.threads.timeline import apparent_trust

_MOST_BACKGROUND_LOOKUPS = 15
_MOST_STRANGER_LOOKUPS = 40


@dataclass
class TrustLookup:
    """Looks up people's access to one repository. Each new person costs a request, so a crowd is not looked up."""

    tracker: Tracker
    repo: str
    settings: Settings
    takes_commands: bool
    """Whether this repository's writers command the bot."""
    checks_members: bool = False
    """Whether members' access is looked up although they command nothing, as in a local mind's own repository."""
    _access_by_login: dict[str, Access | None] = field(default_factory=dict)

    def has_looked_up(self, login: str) -> bool:
        return login in self._access_by_login

    def can_write(self, login: str) -> bool:
        return self._access(login) == "write"

    def of_post(self, post: Post, *, background: bool) -> Trust:
        """Returns "writer" if the author's write access is confirmed, and otherwise what the post says.

        A member of the organisation who may only read is an outsider here.
        """
        apparent = apparent_trust(post)
        if apparent == "bot" or post.user.login == GHOST or not (self.checks_members or self.takes_commands):
            return apparent
        if self.takes_commands and not background:
            is_worth_it = apparent == "member" or self._can_afford(post.user.login, _MOST_STRANGER_LOOKUPS)
            access = self._access(post.user.login) if is_worth_it else None
        else:
            access = self._access_of_past_author(post)
        if access == "write":
            return "writer" if self.takes_commands else "member"
        if access == "read" and post.author_association != "OWNER":
            return "outsider"
        return apparent

    def judge_step(self, step: Event) -> None:
        """Confirms the access of whoever took a step that can settle a question or ask for one."""
        is_about_asking = step.state.lower() == NEEDS_DECISION
        could_settle = step.thread.is_own or step.kind == "closed" or is_about_asking
        if step.trust == "bot" or not step.actor:
            return
        if People.of(self.settings).is_program(step.actor) and not is_about_asking:
            step.trust = "bot"
        elif could_settle and self.takes_commands and not step.background and self.can_write(step.actor):
            step.trust = "writer"

    def _access(self, login: str) -> Access | None:
        """Asks the tracker once for each person."""
        if self._access_by_login.get(login) is None:
            self._access_by_login[login] = self.tracker.access_of(self.repo, login)
        return self._access_by_login[login]

    def _access_of_past_author(self, post: Post) -> Access | None:
        """Looks up a contributor, who may be a private member, and a member, who may only read.

        Only a few are tried, since these posts command nothing.
        """
        login = post.user.login
        if post.author_association not in ("CONTRIBUTOR", "MEMBER", "COLLABORATOR"):
            return None
        if self.has_looked_up(login) or not self._can_afford(login, _MOST_BACKGROUND_LOOKUPS):
            return self._access_by_login.get(login)
        try:
            return self._access(login)
        except Forbidden:
            self._access_by_login[login] = None
            return None

    def _can_afford(self, login: str, most_lookups: int) -> bool:
        return self.has_looked_up(login) or len(self._access_by_login) < most_lookups
