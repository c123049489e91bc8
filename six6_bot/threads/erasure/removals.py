"""Finds the posts that have lost words between two readings of a thread."""

from datetime import datetime
from typing import NamedTuple

from six6_bot.text.spelling import is_respelling
from six6_bot.threads.erasure.quotations import words_of
from six6_bot.threads.thread import Thread


class Removal(NamedTuple):
    """A text that is no longer on GitHub as it was stored."""

    post_id: str
    number: int
    written_at: datetime
    text: str
    is_deleted: bool = False
    """The whole post is gone. Otherwise it was edited."""
    new_title: str = ""
    """What stands in its place, if the text was a title."""


def removals_between(earlier: Thread, later: Thread) -> list[Removal]:
    """Returns each text of the earlier record that has words which the later lacks. A mended typo loses none."""
    removals = []
    opening = earlier.opened
    if _has_lost_words(earlier.title, [later.title]):
        removals.append(Removal(opening.id, earlier.number, opening.at, earlier.title, later.is_gone, later.title))
    present_by_key = {} if later.is_gone else {event.key: event for event in later.events}
    for post in earlier.events:
        present = present_by_key.get(post.key)
        if not post.has_text or (present is None and not later.would_show(post)):
            continue
        present_texts = present.texts if present else []
        for text in post.texts:
            if _has_lost_words(text, present_texts):
                removals.append(Removal(post.id, earlier.number, post.at, text, is_deleted=present is None))
    return removals


def _has_lost_words(text: str, present_texts: list[str]) -> bool:
    if text in present_texts:
        return False
    lost = set(words_of(text)).difference(*map(words_of, present_texts))
    return bool(lost) and not any(is_respelling(text, present) for present in present_texts)
