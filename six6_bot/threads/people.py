"""Works out who maintains a project and which accounts are programs, from the settings and from what each one does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import filterfalse, islice
from typing import Self

from six6_bot.protocol.settings import Settings
from six6_bot.threads.event import GHOST, Event, News

_MACHINE_WORDS = frozenset({"bot", "robot", "ci", "automation", "automaton", "machine"})
_MACHINE_ENDINGS = ("buildbot", "cibot", "githubbot", "mergebot", "releasebot", "stalebot", "triagebot")
_WORD_OF_LOGIN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")

_STEPS_OF_A_MAINTAINER = ("closed", "labeled", "unlabeled")

# A program fills in forms, so nearly all of its comments begin in one of a few ways. People's short stock replies,
# such as "Looks good, thanks", have too few words to count.
_WORDS_IN_OPENING = 7
_USES_OF_A_FORM = 3
_FEWEST_FORM_COMMENTS = 10
_SHARE_OF_FORM_COMMENTS = 0.9
_NAME_NUMBER_OR_LINK = re.compile(r"[@\d/]")


def has_machine_name(login: str) -> bool:
    """Says whether a login is that of a program, as `widget-ci-bot` is. A team, such as `acme/ci`, is people."""
    words = [word.lower() for word in _WORD_OF_LOGIN.findall(login)]
    if not words or "/" in login:
        return False
    return "bot" in words or words[-1] in _MACHINE_WORDS or words[-1].endswith(_MACHINE_ENDINGS)


@dataclass
class _Habits:
    """How one account's comments begin."""

    comments: int = 0
    form_comments: int = 0
    openings: Counter[str] = field(default_factory=Counter)

    def add(self, text: str) -> None:
        self.comments += 1
        words = list(islice(filterfalse(_NAME_NUMBER_OR_LINK.search, text[:200].lower().split()), _WORDS_IN_OPENING))
        if len(words) < _WORDS_IN_OPENING:
            return
        opening = " ".join(words)
        self.openings[opening] += 1
        if self.openings[opening] == _USES_OF_A_FORM:
            self.form_comments += _USES_OF_A_FORM
        elif self.openings[opening] > _USES_OF_A_FORM:
            self.form_comments += 1

    @property
    def are_a_programs(self) -> bool:
        return self.form_comments >= max(_FEWEST_FORM_COMMENTS, _SHARE_OF_FORM_COMMENTS * self.comments)


class People:
    """Says who counts as a maintainer and who as a program. What it learns also holds for their earlier posts.

    This decides only whose turn it is. Who may command the bot is a matter of write access alone.
    """

    def __init__(self, maintainers: Iterable[str] = (), bots: Iterable[str] = ()) -> None:
        self._named_maintainers = {login.lower() for login in maintainers}
        self._named_bots = {login.lower() for login in bots}
        self._logins: set[str] = set()
        self._habits: dict[str, _Habits] = defaultdict(_Habits)
        self._bots: set[str] = set(self._named_bots)
        # These three hold pairs of a repository and a login in lower case.
        self._seen_maintaining: set[tuple[str, str]] = set()
        self._seen_as_member: set[tuple[str, str]] = set()
        self._seen_merging: set[tuple[str, str]] = set()
        self.version = 0
        """Grows whenever an answer may have changed, so that callers can cache."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Returns the people that the settings name, before anything is learned."""
        return cls(settings.maintainers, settings.bots)

    def learn(self, event: Event) -> None:
        """Learns from an event. Deleted accounts all have one login, so they teach nothing."""
        login = event.actor.lower()
        author = event.thread.opened.actor
        if login in ("", GHOST):
            return
        if login not in self._logins:
            self._logins.add(login)
            self._set_bot(login, is_bot=self._is_bot_by_name(event.actor))
        if event.kind == "comment" and event.actor != author:
            self._learn_habits(event)
        if not event.by_maintainer:
            return
        person = (event.repo, login)
        self._add(self._seen_as_member, person)
        is_merge = event.kind == "closed" and event.state == "merged"
        if is_merge:
            self._add(self._seen_merging, person)
        # Someone counts as a member for one of these steps only if the thread is another person's.
        if is_merge or (event.kind in _STEPS_OF_A_MAINTAINER and event.actor != author):
            self._add(self._seen_maintaining, person)

    def _learn_habits(self, comment: Event) -> None:
        login = comment.actor.lower()
        habits = self._habits[login]
        was_like_a_program = habits.are_a_programs
        habits.add(comment.excerpt)
        if habits.are_a_programs != was_like_a_program and login not in self._named_maintainers:
            self._set_bot(login, is_bot=habits.are_a_programs or self._is_bot_by_name(comment.actor))

    def _is_bot_by_name(self, login: str) -> bool:
        if login.lower() in self._named_bots:
            return True
        return login.lower() not in self._named_maintainers and has_machine_name(login)

    def _set_bot(self, login: str, *, is_bot: bool) -> None:
        if is_bot != (login in self._bots):
            self._bots ^= {login}
            self.version += 1

    def _add(self, known: set[tuple[str, str]], person: tuple[str, str]) -> None:
        if person not in known:
            known.add(person)
            self.version += 1

    def is_by_bot(self, event: News) -> bool:
        """Says whether a program did it: an App, or an ordinary account that a program uses."""
        return event.trust in ("bot", "agent") or event.actor.lower() in self._bots

    def is_program(self, login: str) -> bool:
        """Says whether a program uses this ordinary account, which may not have been seen before."""
        return login.lower() in self._bots or self._is_bot_by_name(login)

    def is_by_maintainer(self, event: News) -> bool:
        """Says whether a maintainer did it, whatever GitHub called them at the time."""
        if self.is_by_bot(event):
            return False
        login = event.actor.lower()
        is_known = login in self._named_maintainers or (event.repo, login) in self._seen_maintaining
        return event.by_maintainer or is_known

    def is_maintainer(self, repo: str, login: str) -> bool:
        """Says whether the person with this login, such as one who is mentioned, is a maintainer."""
        login = login.lower()
        if login in self._bots:
            return False
        return login in self._named_maintainers or (repo, login) in self._seen_as_member

    def can_merge(self, event: News) -> bool:
        """Says whether whoever did it is known to be able to merge: by write access, or by having done so."""
        return event.trust == "writer" or (event.repo, event.actor.lower()) in self._seen_merging
