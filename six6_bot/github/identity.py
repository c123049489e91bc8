"""Tells the bot's own posts from copies of them, across changes of its token."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from six6_bot.protocol.errors import Forbidden, Gone, Invalid
from six6_bot.protocol.forge import Issue, Post, User
from six6_bot.protocol.outbox import is_by_some_six6, marker_in
from six6_bot.protocol.own_posts import OwnPosts, is_proof

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient

_WORKFLOW_LOGIN = "github-actions[bot]"
_MOST_ISSUES_LOOKED_UP = 3


class Identity:
    """Knows the accounts that the bot has acted as. That takes five requests at most, however many posts it judges."""

    def __init__(self, client: "GitHubClient", login: str) -> None:
        self._client = client
        self._given_login = login
        self._posts = OwnPosts()
        self._issue_numbers: set[int] = set()
        self._logins = {_WORKFLOW_LOGIN, login}
        self._authors_by_number: dict[int, str] = {}

    def recall(self, posts: OwnPosts) -> None:
        self._posts = posts
        self._issue_numbers = set(posts.issue_numbers)
        self._logins |= posts.logins

    def note_own(self, post: Post) -> None:
        """Learns an account from a post that the bot has just made."""
        self._logins.add(post.user.login)

    def is_own(self, repo: str, post: Post) -> bool:
        if repo == self._posts.repo:
            return self.wrote(post)
        return is_by_some_six6(post)

    def wrote(self, post: Post) -> bool:
        """Says whether this post in the home repository is the bot's."""
        write_id = marker_in(post.body)
        if isinstance(post, Issue) and post.number in self._issue_numbers:
            return True
        if write_id is None:
            return False
        if is_proof(post):
            return True
        if known_url := self._posts.urls.get(write_id):
            return _place(post.html_url) == _place(known_url)
        return self._is_unconfirmed_post(write_id, post) or self._has_acted_as(post.user)

    def _is_unconfirmed_post(self, write_id: str, post: Post) -> bool:
        """Says whether an app posted, word for word, what was sent. Its token may have been replaced since."""
        sent = self._posts.unconfirmed_texts.get(write_id)
        return post.user.is_bot and sent == post.body.replace("\r\n", "\n").strip()

    def _has_acted_as(self, user: User) -> bool:
        if user.login in self._logins:
            return True
        present_login = self._app_login if user.is_bot else self.person
        return user.login == present_login or user.login in self._earlier_logins()

    @cached_property
    def person(self) -> str | None:
        """The person behind a personal token. An installation token has none, and GitHub refuses the request."""
        with suppress(Forbidden, Gone):
            return self._client.get(User, "/user").login
        return None

    @cached_property
    def _app_login(self) -> str | None:
        """The app behind an installation token. Only GraphQL tells that."""
        if self._given_login:
            return self._given_login
        if self.person:
            return None
        with suppress(Forbidden, Gone, Invalid):
            data, _errors = self._client.query("{ viewer { login } }")
            viewer = data.get("viewer") or {}
            if login := viewer.get("login"):
                return f"{login.removesuffix('[bot]')}[bot]"
        return None

    def _earlier_logins(self) -> set[str]:
        """Looks up who opened the bot's Issues, since an old receipt names no account."""
        numbers = self._posts.issue_numbers[:_MOST_ISSUES_LOOKED_UP]
        for number in numbers:
            if number not in self._authors_by_number:
                self._authors_by_number[number] = self._author_of(number)
        return {self._authors_by_number[number] for number in numbers}

    def _author_of(self, number: int) -> str:
        with suppress(Forbidden, Gone):
            issue = self._client.get(Issue, f"/repos/{self._posts.repo}/issues/{number}")
            # A deleted account is shown as `ghost`, as are all other deleted accounts.
            if marker_in(issue.body) and issue.user.login != User().login:
                return issue.user.login
        return ""


def _place(url: str) -> str:
    """Returns the end of a post's address, such as "12#issuecomment-34", which outlasts a renaming."""
    return url.rpartition("/")[2]
