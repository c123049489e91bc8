"""Gathers the conversation around a writer's message to the bot, and writes it for a model.

`place` cites that message. It stands on a thread, under one of the bot's commits, or in the terminal.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from textwrap import indent
from typing import Literal

from six6_bot.modules import Context
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.forge import Post
from six6_bot.protocol.limits import TERMINAL_TALK
from six6_bot.protocol.signals import LOCAL, TALK, Signal
from six6_bot.protocol.talk import WORDS, message_of
from six6_bot.store.files import TERMINAL_REPLIES
from six6_bot.text import lazy_re
from six6_bot.text.inert import outside_line, outside_text, printable
from six6_bot.text.phrases import count
from six6_bot.threads.erasure.commits import as_it_stands
from six6_bot.threads.live import fetch_thread

_NOT_WORTH_REREADING = lazy_re.compile(
    r"(?m)\u200b|^By a model, .*|^<!-- six6:\w{16} -->|\[(?P<link_text>[^\[\]]{0,300})\]\(http[^()\s]{0,500}\)"
)
"""What the bot added to its own reply, which costs tokens and which a model would imitate."""
_SHARE_OF_THE_BEGINNING = 3
"""Of a thread that is cut, the beginning gets one part in so many, and the end the rest."""


@dataclass(frozen=True)
class Said:
    """One post, with no secret in it."""

    by: str
    role: Literal["writer", "bot", "other"]
    at: datetime
    text: str
    is_the_message: bool = False
    """Whether it is the post that the model is to answer."""

    def as_lines(self) -> str:
        """Returns a heading and the text, indented so that no line of it can pass for another post's heading."""
        who = {"writer": f"{self.by}, a maintainer", "bot": "You", "other": f"{self.by}, no maintainer"}[self.role]
        mark = ", the message" if self.is_the_message else ""
        return f"({who}, {self.at:%Y-%m-%d}{mark})\n{indent(self.text.strip(), '  ')}"


@dataclass(frozen=True)
class Conversation:
    posts: list[Said]
    title: str = ""
    is_whole: bool = True
    is_unread: bool = False
    """GitHub did not give the thread, so this has only what was said to the bot and by it."""

    def within(self, room: int) -> tuple[str, bool]:
        """Returns the posts in `room` characters, with the middle cut if need be, and whether nothing is missing."""
        text = "\n".join(post.as_lines() for post in self.posts)
        if len(text) <= room:
            return text, self.is_whole
        head = room // _SHARE_OF_THE_BEGINNING
        gap = f"({count(len(text) - room, 'character')} are left out here)"
        return f"{text[:head]}\n{gap}\n  {text[head - room :]}", False


def conversation_at(context: Context, place: Evidence) -> Conversation:
    """Returns the thread as it is on GitHub now, with the replies that are about to be posted there.

    Anywhere else, and where GitHub does not answer, it is put together from the journal and the outbox.
    """
    if not place.number and not place.commit:
        return Conversation(_in_terminal(context, place))
    is_on_github = bool(place.number) and place.repo != LOCAL
    if is_on_github:
        with suppress(Six6Error):
            return _on_github(context, place, place.number or 0)
    heard = [signal for signal in context.world.journal.after(0) if signal.subject == place.subject]
    posts = sorted(_from_journal(heard, place) + _from_outbox(context, place, sent_too=True), key=lambda post: post.at)
    return Conversation(_commit_message(context, place) + posts, is_unread=is_on_github)


def _on_github(context: Context, place: Evidence, number: int) -> Conversation:
    forge = context.agent.tool_context.forge_for(place.repo)
    live = fetch_thread(forge, place.repo, number)
    stored = context.world.any_thread(place.subject)
    # These were confirmed by the permission endpoint when their posts came in.
    writers = {place.by} | {event.actor for event in (stored.events if stored else []) if event.trust == "writer"}

    def said(post: Post) -> Said:
        login = post.user.login
        if forge.is_own(place.repo, post):
            return _own(post.created_at, post.body)
        if login in writers and not post.user.is_bot:
            return Said(login, "writer", post.created_at, printable(post.body), post.html_url == place.url)
        return Said(login, "other", post.created_at, outside_text(post.body))

    posts = [*map(said, [live.opening, *live.posts]), *_from_outbox(context, place, sent_too=False)]
    return Conversation(posts, outside_line(live.title), live.is_whole)


def _in_terminal(context: Context, place: Evidence) -> list[Said]:
    talk = [history[0] for history in context.world.journal.histories(TALK)]
    posts = _from_journal([signal for signal in talk if not signal.url], place)
    posts += [_own(reply.at, reply.text) for reply in TERMINAL_REPLIES.view(context.store).replies]
    return sorted((post for post in posts if post.at > place.at - TERMINAL_TALK), key=lambda post: post.at)


def _commit_message(context: Context, place: Evidence) -> list[Said]:
    with suppress(Six6Error):
        if place.commit:
            message = context.agent.tool_context.forge_for(place.repo).diff(place.repo, place.commit).message
            return [_own(place.at, outside_text(as_it_stands(context.store, message)))]
    return []


def _from_journal(signals: list[Signal], place: Evidence) -> list[Said]:
    posts = []
    for signal in signals:
        if signal.kind in (TALK, "command") and signal.id == message_of(signal.id):
            text = str(signal.facts.get(WORDS) or f"/six6 {signal.state} {signal.excerpt}")
            posts.append(Said(signal.actor, "writer", signal.at, text, signal.id == message_of(place.id)))
    return posts


def _from_outbox(context: Context, place: Evidence, *, sent_too: bool) -> list[Said]:
    posts = []
    for write in context.outbox.writes():
        action = write.action
        number = write.receipt.number if write.receipt else action.number
        is_here = (action.repo, number, action.commit) == (place.repo, place.number or 0, place.commit)
        if is_here and action.body and (write.status == "pending" or (sent_too and write.status == "done")):
            posts.append(_own(write.queued_at, action.body))
    return posts


def _own(at: datetime, body: str) -> Said:
    return Said("six6", "bot", at, _NOT_WORTH_REREADING.sub(r"\g<link_text>", body))


def ids_in(text: str) -> list[str]:
    """Returns the ids of facts, reminders, seeds and the like. `interpreter.py` shows a model only these of a reply."""
    return list(dict.fromkeys(re.findall(r"\b[a-z]{3,10}-[0-9a-f]{8}\b", text)))
