"""Comments on an issue or a pull request."""

from datetime import datetime

from six6_bot.actions.verb import ChangeDraft, Verb
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.thread_changes import Change
from six6_bot.text.approved import as_posted, mentioned_in


class AddComment(Verb):
    name = "comment"
    past_tense = "Commented on"
    carries_marker = True
    overtaken_by = (
        Change.CLOSED,
        Change.REOPENED,
        Change.LOCKED,
        Change.EDITED,
        Change.AUTHOR_WROTE,
        Change.MAINTAINER_WROTE,
    )
    model_may_propose = True

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        return Receipt.of(tracker.add_comment(action.repo, action.number, action.body))

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        comment = tracker.own_comment(write.action.repo, write.action.number, write.id, since)
        return Receipt.of(comment) if comment else None

    def as_option(self, draft: ChangeDraft) -> Option | None:
        if draft.target is None or not draft.text:
            return None
        posted = as_posted(draft.text)
        return Option(
            effect="write",
            name=f"Comment on {draft.target.label}",
            detail="I post this",
            quote=draft.text,
            notifies=mentioned_in(posted),
            done=f"I commented on {draft.target.label}",
            actions=[Action(verb=self.name, repo=draft.repo, number=draft.target.number or 0, body=posted)],
        )
