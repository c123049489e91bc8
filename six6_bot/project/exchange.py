"""Puts what people said and did on one thread in order, and says who each of them is there."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from six6_bot.project.item import TrackerItem, in_order_of_time
from six6_bot.protocol.signals import Signal
from six6_bot.text.speech import Act, speech_facts

POSTS = ("comment", "review", "review_comment")
"""The kinds of signal in which somebody writes something."""


def does(post: Signal, *acts: Act) -> bool:
    """Says whether a post does any of these."""
    done = str(_speech(post).get("does", "")).split()
    return any(act in done for act in acts)


def addressed_by(post: Signal) -> list[str]:
    """Returns the logins, in lower case, of the people whom a post asks something by name."""
    return str(_speech(post).get("addresses", "")).split()


def _speech(post: Signal) -> dict[str, str | int | bool] | dict[str, str]:
    """Returns what was noted of the post's whole text. Format 1 noted nothing, so there the excerpt has to do."""
    return post.facts if "does" in post.facts else speech_facts(post.excerpt)


def after(signals: list[Signal], moment: datetime | None) -> list[Signal]:
    """Returns the signals that are later than a moment, or all of them if there is none."""
    return [signal for signal in signals if moment is None or signal.at > moment]


@dataclass(frozen=True)
class Exchange:
    """One thread, as a conversation between its author, the maintainers and others. All lists are oldest first."""

    item: TrackerItem

    @cached_property
    def signals(self) -> list[Signal]:
        return sorted(self.item.signals, key=in_order_of_time)

    @cached_property
    def posts(self) -> list[Signal]:
        """What people wrote. Bots are nobody, and a command is addressed to this bot alone."""
        posts = [signal for signal in self.signals if signal.kind in POSTS and not self.item.people.is_by_bot(signal)]
        return [post for post in posts if not post.excerpt.startswith("/six6")]

    @cached_property
    def authors_posts(self) -> list[Signal]:
        return [post for post in self.posts if self.is_by_author(post)]

    @cached_property
    def maintainers_posts(self) -> list[Signal]:
        """What maintainers other than the author wrote."""
        return [post for post in self.posts if self.is_by_maintainer(post) and not self.is_by_author(post)]

    @property
    def is_a_maintainers_own(self) -> bool:
        return self.is_by_maintainer(self.item.opened)

    def of_kind(self, *kinds: str) -> list[Signal]:
        return [signal for signal in self.signals if signal.kind in kinds]

    def is_by_author(self, signal: Signal) -> bool:
        """Says whether the author did it. A push whose maker is not known is taken to be theirs."""
        return signal.actor == self.item.opened.actor or (signal.kind == "pushed" and not signal.actor)

    def is_by_maintainer(self, signal: Signal) -> bool:
        return self.item.people.is_by_maintainer(signal)

    def maintainers_asked_in(self, post: Signal) -> list[str]:
        """Returns the maintainers whom a post asks by name, apart from its writer."""
        others = [login for login in addressed_by(post) if login != post.actor.lower()]
        return [login for login in others if self.item.people.is_maintainer(post.repo, login)]

    def asks_the_author(self, post: Signal) -> bool:
        """Says whether a post asks something, and not just of other people by name."""
        addressed = addressed_by(post)
        return does(post, Act.ASKS) and (not addressed or self.item.opened.actor.lower() in addressed)
