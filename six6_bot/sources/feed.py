"""Reads an RSS or Atom feed. An entry that was not there before is a signal."""

import io
from calendar import timegm
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Six6Error, needs_extra
from six6_bot.protocol.ports import Download
from six6_bot.protocol.settings import Source
from six6_bot.protocol.signals import Cursor, Signal, SignalKind
from six6_bot.reading import Reading
from six6_bot.sources.configured import SourceFetcher
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, outside_line
from six6_bot.text.pages import as_text

POST = SignalKind(name="post", noun="feed post", seen_by=("watcher", "dreamer"), is_routine=True)
KINDS = (POST,)

_MOST_POSTS_AT_FIRST = 10
_MOST_POSTS_PER_RUN = 30
_MOST_ENTRIES = 1000
_MOST_UNLISTED_KEYS = 250
_LONGEST_MARKUP = 20_000
_LONGEST_TITLE = 150
_LONGEST_TEXT = 400
_LONGEST_CAUSE = 120
_PLAUSIBLE_YEARS = range(1971, 3000)


class FeedPost(NamedTuple):
    """One entry of a feed, as plain text."""

    key: str
    title: str
    text: str
    url: str
    at: datetime | None


@dataclass(frozen=True)
class FeedSense:
    """Reads one feed. The cursor's keys are those of the posts that have been dealt with."""

    sources: SourceFetcher
    source: Source
    public_state: bool
    """Anyone can read the bot's state."""

    @property
    def _name(self) -> str:
        return f"feed {self.source.title}"

    def read(self, reading: Reading) -> None:
        """Adds a signal for each new post, oldest first."""
        with reading.source(self._name, self.source.key):
            if self.source.source_env and self.public_state:
                raise Six6Error("Its address is a secret, so it is not read into a public repository")
            reading.count_request()
            posts = parse_feed(self.sources.fetch(self.source, reading.deadline.left))
            cursor = reading.cursor(self._name, self.source.key)
            new = [post for post in posts if post.key not in cursor.seen]
            if cursor.backfilling:
                # The first reading is history, so only the newest posts are taken and the rest are passed over.
                taken = new[:_MOST_POSTS_AT_FIRST]
                dealt_with = new
            else:
                # The oldest posts are taken, and the rest of a burst waits for the next runs.
                taken = new[-_MOST_POSTS_PER_RUN:]
                dealt_with = taken
            for post in reversed(taken):
                reading.signals.append(self._signal(post, reading.now, background=cursor.backfilling))
            _update_cursor(cursor, posts, dealt_with)
            if self.source.source_env:
                reading.cursors.holds_private = True

    def _signal(self, post: FeedPost, now: datetime, *, background: bool) -> Signal:
        subject = f"{self._name}:{post.key}"
        return Signal(
            id=subject,
            kind=POST.name,
            at=min(post.at, now) if background and post.at else now,
            repo=self._name,
            subject=subject,
            actor=self.source.title,
            url=post.url,
            title=post.title,
            excerpt=post.text,
            facts={"source": self.source.key},
            background=background,
        )


def _update_cursor(cursor: Cursor, listed: list[FeedPost], dealt_with: list[FeedPost]) -> None:
    """Adds the posts that were dealt with. Some that the feed no longer lists are kept, in case they come back."""
    listed_keys = {post.key for post in listed}
    unlisted = [key for key in cursor.seen if key not in listed_keys]
    still_listed = [key for key in cursor.seen if key in listed_keys]
    added = [post.key for post in dealt_with]
    cursor.seen = dict.fromkeys(unlisted[-_MOST_UNLISTED_KEYS:] + still_listed + added, "")
    cursor.backfilling = False


def parse_feed(download: Download) -> list[FeedPost]:
    """Returns a feed's posts, newest first. Feeds are often malformed, so one is refused only if it yields none."""
    try:
        import feedparser

        # As a stream, because the library would open text that looks like a path or an address.
        headers = {"content-location": download.url, "content-type": download.media_type or "application/xml"}
        feed = feedparser.parse(io.BytesIO(download.body), response_headers=headers)
        posts = [_post(entry) for entry in feed.entries[:_MOST_ENTRIES]]
    except ImportError:
        raise needs_extra("A feed") from None
    if not posts:
        if not feed.get("version"):
            raise Six6Error("It is not an RSS or Atom feed", "Give the feed's own address, not the page's.")
        error = feed.get("bozo_exception")
        if error and not isinstance(error, feedparser.ThingsNobodyCaresAboutButMe):
            cause = shorten(outside_line(str(error)), _LONGEST_CAUSE)
            raise Six6Error(f"It is not well-formed XML ({cause})")
    unique = {post.key: post for post in posts}
    return sorted(unique.values(), key=lambda post: post.at.timestamp() if post.at else 0, reverse=True)


def _post(entry: Any) -> FeedPost:
    fields = dict(entry)
    title = _plain_text(fields.get("title_detail"))
    text = _body_text(fields)
    link = str(fields.get("link") or "")
    identity = fields.get("id") or (link, title or text)
    escaped_link = link.replace(" ", "%20").replace("(", "%28").replace(")", "%29")
    return FeedPost(
        key=digest(identity, length=12),
        title=shorten(title or text or "An entry with no title", _LONGEST_TITLE),
        text=shorten(text, _LONGEST_TEXT),
        url=link_target(escaped_link),
        at=_published_at(fields),
    )


def _body_text(fields: dict[str, Any]) -> str:
    """Returns the entry's summary, or else its content, or else a summary whose type the feed does not give."""
    text = _plain_text(fields.get("summary_detail"))
    if not text and fields.get("content"):
        text = _plain_text(fields["content"][0])
    if not text:
        text = outside_line(as_text(fields.get("summary", "")[:_LONGEST_MARKUP]))
    return text


def _published_at(fields: dict[str, Any]) -> datetime | None:
    parsed = fields.get("published_parsed") or fields.get("updated_parsed")
    if not parsed or parsed.tm_year not in _PLAUSIBLE_YEARS:
        return None
    return datetime.fromtimestamp(timegm(parsed), UTC)


def _plain_text(detail: Any) -> str:
    """Returns one of feedparser's typed values as one line without markup."""
    if not detail:
        return ""
    value = detail.value[:_LONGEST_MARKUP]
    if value and "html" in detail.type:
        value = as_text(value)
    return outside_line(value)
