"""Turns one downloaded question from Discussions into signals."""

from typing import Any

from pydantic import TypeAdapter

from six6_bot.protocol.forge import Comment
from six6_bot.protocol.signals import UNREAD, Signal
from six6_bot.protocol.threads import DiscussionThread
from six6_bot.senses import payloads
from six6_bot.senses.item_signals import ItemSignals

QUESTIONS_FOLDER = "questions"


def question_signals(repo: str, data: dict[str, Any]) -> list[Signal]:
    """Returns its opening, its comments, and its end if it has had one."""
    thread = TypeAdapter(DiscussionThread).validate_python(data)
    discussion = thread.discussion
    make = ItemSignals(repo, discussion.number, thread.opening.html_url)
    opening = make.discussion(thread.opening, thread.title, payloads.apparent_trust(thread.opening))
    opening.facts[UNREAD] = not thread.has_every_comment
    signals = [opening]
    for post in thread.comments:
        if not post.user.is_bot:
            comment = Comment.on(discussion.number, post)
            signals.append(payloads.comment_signal(repo, comment, payloads.apparent_trust(post)))
    if discussion.ending:
        at, reason = discussion.ending
        signals.append(make.state("closed", at, reason))
    return signals
