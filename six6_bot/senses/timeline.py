"""Turns the entries of a thread's timeline into signals, the same way for the API and a backup."""

from dataclasses import dataclass
from functools import cached_property

from six6_bot.protocol.forge import Comment, Event, EventIssue, User
from six6_bot.protocol.signals import Signal, Trust
from six6_bot.protocol.threads import TimelineEntry
from six6_bot.senses import payloads
from six6_bot.senses.item_signals import ItemSignals

POSTS = ("commented", "reviewed", "review_comment")
"""The events in which somebody writes something."""
STATE_CHANGES = ("closed", "reopened", "merged")
TRIAGE_STEPS = ("labeled", "unlabeled", "assigned", "milestoned")
DRAFT_CHANGES = ("convert_to_draft", "ready_for_review")


@dataclass(frozen=True)
class TimelineSignals:
    """Makes the signals of the thread that began with `opening`."""

    opening: Signal

    @cached_property
    def _make(self) -> ItemSignals:
        return ItemSignals(self.opening.repo, self.opening.number, self.opening.url)

    def signal(self, entry: TimelineEntry, trust: Trust | None = None) -> Signal | None:
        """Returns the entry's signal, if it has one. `trust` is that of a post's writer, where it was looked up."""
        at = entry.created_at
        actor = entry.actor.login if entry.actor else ""
        if at is None:
            return None
        if entry.event in POSTS:
            return self._post(entry, trust)
        if entry.event in ("committed", "head_ref_force_pushed"):
            return self._make.pushed(at, actor) if at > self.opening.at else None
        if entry.event in DRAFT_CHANGES:
            return self._make.draft(at, actor, is_draft=entry.event == "convert_to_draft")
        if entry.event in ("review_requested", "review_request_removed"):
            reviewer = self._reviewer(entry)
            return self._make.review_request(at, actor, reviewer, is_withdrawn=entry.event != "review_requested")
        issue = EventIssue(number=self.opening.number, user=User(login=self.opening.actor), html_url=self.opening.url)
        return payloads.event_signal(self.opening.repo, Event.model_validate(dict(entry) | {"issue": issue}))

    def _post(self, entry: TimelineEntry, trust: Trust | None) -> Signal | None:
        post = entry.as_post()
        if post.user.is_bot or entry.state.lower() == "pending":
            return None
        trust = trust or payloads.apparent_trust(post)
        if entry.event == "reviewed":
            return self._make.review(post, entry.state or "commented", trust)
        if entry.event == "review_comment":
            return self._make.review_comment(post, trust)
        comment = Comment.on(self.opening.number, post)
        return payloads.comment_signal(self.opening.repo, comment, trust)

    def _reviewer(self, entry: TimelineEntry) -> str:
        if team := entry.requested_team:
            return f"{self.opening.repo.partition('/')[0]}/{team.slug or team.name}"
        return entry.requested_reviewer.login if entry.requested_reviewer else ""
