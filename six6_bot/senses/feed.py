"""RSS and Atom. An entry that was not there before is a signal."""

import io
from calendar import timegm
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Six6Error, needs_extra
from six6_bot.protocol.ports import Download
from six6_bot.protocol.settings import Source
from six6_bot.protocol.signals import Signal
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.reading import Reading
from six6_bot.senses.sources import Sources
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, one_line
from six6_bot.text.pages import as_text

POST = SignalKind(name="post", noun="feed post", seen_by=("watcher", "dreamer"), is_routine=True)
KINDS = (POST,)

_AT_FIRST, _MOST_A_RUN, _MOST_ENTRIES = 10, 30, 1000


@dataclass(frozen=True)
class Post:
    key: str
    title: str
    text: str
    url: str
    at: datetime | None


@dataclass(frozen=True)
class FeedSense:
    sources: Sources
    source: Source
    public_state: bool

    def read(self, reading: Reading) -> None:
        name = f"feed {self.source.title}"
        with reading.source(name, self.source.key):
            if self.source.source_env and self.public_state:
                raise Six6Error("Its address is a secret, so it is not read into a public repository")
            reading.spend()
            posts = posts_in(self.sources.fetch(self.source, reading.deadline.left))
            cursor = reading.cursor(name, self.source.key)
            new = [post for post in posts if post.key not in cursor.seen]
            # The first reading is history, and its older part is passed over. Later, a burst takes several runs.
            taken = new[:_AT_FIRST] if cursor.backfilling else new[-_MOST_A_RUN:]
            reading.signals += [self._signal(name, post, reading.now, cursor.backfilling) for post in reversed(taken)]
            listed = {post.key for post in posts}
            dropped = [key for key in cursor.seen if key not in listed][-_MOST_ENTRIES // 4 :]
            known = [key for key in cursor.seen if key in listed] + [
                post.key for post in (new if cursor.backfilling else taken)
            ]
            cursor.seen, cursor.backfilling = dict.fromkeys(dropped + known, ""), False
            reading.cursors.holds_private |= bool(self.source.source_env)

    def _signal(self, name: str, post: Post, now: datetime, background: bool) -> Signal:
        subject = f"{name}:{post.key}"
        return Signal(
            id=subject,
            kind="post",
            at=min(post.at or now, now) if background else now,
            repo=name,
            subject=subject,
            actor=self.source.title,
            url=post.url,
            title=post.title,
            excerpt=post.text,
            facts={"source": self.source.key},
            background=background,
        )


def posts_in(download: Download) -> list[Post]:
    """Newest first. Feeds are often malformed, so one is refused only if no entry can be made out."""
    try:
        import feedparser

        # As a stream, because the library would open text that looks like a path or an address.
        headers = {"content-location": download.url, "content-type": download.media_type or "application/xml"}
        feed = feedparser.parse(io.BytesIO(download.body), response_headers=headers)
        posts = {post.key: post for post in map(_post, feed.entries[:_MOST_ENTRIES])}
    except ImportError:
        raise needs_extra("A feed") from None
    broken = feed.get("bozo_exception")
    if not posts and not feed.get("version"):
        raise Six6Error("It is not an RSS or Atom feed", "Give the feed's own address, not the page's.")
    if not posts and broken and not isinstance(broken, feedparser.ThingsNobodyCaresAboutButMe):
        raise Six6Error(f"It is not well-formed XML ({shorten(one_line(str(broken)), 120)})")
    return sorted(posts.values(), key=lambda post: post.at.timestamp() if post.at else 0, reverse=True)


def _post(entry: Any) -> Post:
    fields = dict(entry)
    title = _plain(fields.get("title_detail"))
    text = _plain(fields.get("summary_detail")) or _plain(next(iter(fields.get("content") or []), None))
    text = text or one_line(as_text(fields.get("summary", "")[:20_000]))
    stamp, link = fields.get("published_parsed") or fields.get("updated_parsed"), str(fields.get("link") or "")
    return Post(
        key=digest(fields.get("id") or (link, title or text), length=12),
        title=shorten(title or text or "An entry with no title", 150),
        text=shorten(text, 400),
        url=link_target(link.replace(" ", "%20").replace("(", "%28").replace(")", "%29")),
        at=datetime.fromtimestamp(timegm(stamp), UTC) if stamp and 1970 < stamp.tm_year < 3000 else None,
    )


def _plain(detail: Any) -> str:
    value = detail.value[:20_000] if detail else ""
    return one_line(as_text(value) if value and "html" in detail.type else value)
