"""Makes the signals that say whose turn it is: reviews, pushes, requests, labels and the state of a pull request.

They take plain values, because GraphQL, REST and the two forms of backup each give these in a shape of their own.
The same event gets the same id from all of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import Post
from six6_bot.protocol.signals import UNREAD, Checks, Signal, Trust, item_subject
from six6_bot.senses import payloads
from six6_bot.senses.kind import SignalKind
from six6_bot.text.excerpt import excerpt, own_words
from six6_bot.text.inert import one_line, outside_line
from six6_bot.text.speech import speech_facts

KINDS = (
    SignalKind(name="discussion", noun="question"),
    SignalKind(name="review", noun="review"),
    SignalKind(name="review_comment", noun="review comment"),
    SignalKind(name="pushed", noun="code change"),
    SignalKind(name="review_requested", noun="review request"),
    SignalKind(name="review_unrequested", noun="withdrawn review request"),
    SignalKind(name="draft", noun="draft change"),
    SignalKind(name="pull_status", noun="pull request update"),
    SignalKind(name="fields", noun="thread update"),
)

_REVIEW_EXCERPT = 200


@dataclass(frozen=True)
class ItemSignals:
    """Makes the signals of one issue, pull request or question."""

    repo: str
    number: int
    url: str

    def discussion(self, post: Post, title: str, trust: Trust) -> Signal:
        """Returns the opening of a question in Discussions. Its comments are ordinary comments."""
        return self._text("", "discussion", post, trust, title=outside_line(title))

    def state(self, kind: Literal["closed", "reopened"], at: datetime, reason: str = "") -> Signal:
        """Returns the close or reopening of a question. One with a chosen answer is closed as "answered"."""
        return self._signal(f":{kind}:{at:%Y%m%d%H%M%S}", kind, at, state=reason)

    def review(self, post: Post, verdict: str, trust: Trust) -> Signal:
        """Returns a submitted review. The verdict is GitHub's, such as APPROVED. A dismissal is a second signal."""
        suffix = f":review:{post.id}"
        if verdict.lower() == "dismissed":
            suffix += ":dismissed"
        return self._text(suffix, "review", post, trust, state=verdict.lower())

    def review_comment(self, post: Post, trust: Trust) -> Signal:
        """Returns a comment on a line of the change."""
        return self._text(f":review_comment:{post.id}", "review_comment", post, trust)

    def pushed(self, at: datetime, actor: str = "") -> Signal:
        """Returns a push or a new commit. With no actor, it counts as the author's."""
        return self._signal(f":pushed:{at:%Y%m%d%H%M%S}", "pushed", at, actor=actor)

    def review_request(self, at: datetime, actor: str, reviewer: str, *, is_withdrawn: bool = False) -> Signal:
        """Returns that a person, or a team as "org/team", was asked for a review, or no longer is."""
        kind = "review_unrequested" if is_withdrawn else "review_requested"
        return self._signal(f":{kind}:{reviewer}:{at:%Y%m%d%H%M%S}", kind, at, actor=actor, state=reviewer)

    def draft(self, at: datetime, actor: str, *, is_draft: bool) -> Signal:
        """Returns that a pull request became a draft, or ready for review."""
        return self._signal(f":draft:{at:%Y%m%d%H%M%S}", "draft", at, actor=actor, facts={"draft": is_draft})

    def pull_status(
        self,
        at: datetime,
        *,
        is_draft: bool | None = None,
        checks: Checks | None = None,
        has_conflicts: bool | None = None,
        fixes: Iterable[int] | None = None,
    ) -> Signal:
        """Returns how a pull request stands. What is None is not known, and leaves the last known value in force."""
        fixed = None if fixes is None else " ".join(map(str, fixes))
        facts = {"draft": is_draft, "checks": checks, "conflicts": has_conflicts, "fixes": fixed}
        known = {name: value for name, value in facts.items() if value is not None}
        return self._signal(f":pull_status:{digest(at, known, length=8)}", "pull_status", at, facts=known)

    def fields(self, at: datetime, labels: Iterable[str], assignees: Iterable[str] | None = None) -> Signal:
        """Returns all the labels and assignees that it has, whoever set them."""
        facts = {"labels": "\n".join(one_line(label) for label in labels)}
        if assignees is not None:
            facts["assignees"] = " ".join(assignees)
        return self._signal(f":fields:{digest(at, facts, length=8)}", "fields", at, facts=facts)

    def history(self, at: datetime, *, is_unread: bool) -> Signal:
        """Returns that what was written on it earlier is still to be read, or now has been."""
        suffix = f":fields:{digest(at, is_unread, length=8)}"
        return self._signal(suffix, "fields", at, facts={UNREAD: is_unread}, background=True)

    def new_title(self, at: datetime, title: str) -> Signal:
        """Returns that a question was given another title."""
        return self._signal(f":edited:{digest(at, title, length=8)}", "edited", at, title=outside_line(title))

    def earlier_merge(self, at: datetime, actor: str) -> Signal:
        """Returns who merged it, for a merge whose close may be stored already without that."""
        return self._signal(":merged", "closed", at, actor=actor, trust="member", state="merged", background=True)

    def _text(self, suffix: str, kind: str, post: Post, trust: Trust, **fields: Any) -> Signal:
        words = own_words(post.body)
        return self._signal(
            suffix,
            kind,
            post.created_at,
            url=post.html_url or self.url,
            actor=post.user.login,
            trust=trust,
            excerpt=excerpt(words, _REVIEW_EXCERPT),
            refs=payloads.referenced_numbers(self.repo, words),
            facts=speech_facts(words),
            **fields,
        )

    def _signal(self, suffix: str, kind: str, at: datetime, **fields: Any) -> Signal:
        subject = item_subject(self.repo, self.number)
        fields.setdefault("url", self.url)
        return Signal(
            id=subject + suffix, kind=kind, at=at, repo=self.repo, subject=subject, number=self.number, **fields
        )
