"""Puts what people said and did on one thread in order, and says who each of them is there."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from six6_bot.text.commands import begins_with_prefix
from six6_bot.threads.event import GHOST, POSTS, Event
from six6_bot.threads.posts.speech import Act, further_words
from six6_bot.threads.thread import Thread

_POSTS_OF_A_SHORT_EXCHANGE = 3


def after(events: list[Event], moment: datetime | None) -> list[Event]:
    """Returns the events that are later than a moment, or all of them if there is none."""
    return [event for event in events if moment is None or event.at > moment]


@dataclass(frozen=True)
class Exchange:
    """One thread, as a conversation between its author, the maintainers and others. All lists are oldest first."""

    thread: Thread

    @cached_property
    def posts(self) -> list[Event]:
        """What people wrote. Bots are nobody, and a command is addressed to this bot alone."""
        posts = [
            event for event in self.thread.events if event.kind in POSTS and not self.thread.people.is_by_bot(event)
        ]
        return [post for post in posts if not begins_with_prefix(post.excerpt)]

    @cached_property
    def authors_posts(self) -> list[Event]:
        return [post for post in self.posts if self.is_by_author(post)]

    @cached_property
    def maintainers_posts(self) -> list[Event]:
        """What maintainers other than the author wrote."""
        return [post for post in self.posts if self.is_by_maintainer(post) and not self.is_by_author(post)]

    @property
    def is_a_maintainers_own(self) -> bool:
        return self.is_by_maintainer(self.thread.opened)

    @property
    def is_a_talk(self) -> bool:
        """Whether so much was said that one post, quoted alone, tells a reader little. Remarks on lines are apart."""
        said = [post for post in self.posts if post.kind != "review_comment" and further_words(post.excerpt)]
        return len(said) > _POSTS_OF_A_SHORT_EXCHANGE

    def last_word_after(self, post: Event) -> Event | None:
        """Returns the last post that may have overtaken this one: it says more than "+1", "me too" or "any news?"."""
        later = [other for other in after(self.posts, post.at) if further_words(other.excerpt)]
        return next((other for other in reversed(later) if not other.does(Act.CONFIRMS, Act.REMINDS)), None)

    def is_by_author(self, event: Event) -> bool:
        """Says whether the author did it. A push whose maker is not known is taken to be theirs."""
        if event.actor == GHOST:
            return event is self.thread.opened
        return event.actor == self.thread.opened.actor or (event.kind == "pushed" and not event.actor)

    def is_by_maintainer(self, event: Event) -> bool:
        return self.thread.people.is_by_maintainer(event)

    def maintainers_asked_in(self, post: Event) -> list[str]:
        """Returns the maintainers whom a post asks by name, apart from its writer."""
        others = [login for login in post.addresses if login != post.actor.lower()]
        return [login for login in others if self.thread.people.is_maintainer(post.repo, login)]

    def asks_the_author(self, post: Event) -> bool:
        """Says whether a post asks something, and not just of other people by name."""
        addressed = post.addresses
        return post.does(Act.ASKS) and (not addressed or self.thread.opened.actor.lower() in addressed)
