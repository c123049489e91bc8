"""Opens an Issue."""

from datetime import datetime

from six6_bot.actions.verb import ChangeDraft, Verb
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.status import STATUS
from six6_bot.protocol.thread_changes import Change
from six6_bot.text.approved import as_posted, mentioned_in


class OpenIssue(Verb):
    name = "open_issue"
    past_tense = "Opened"
    carries_marker = True
    most_refusals = None
    # A token that has lost its access is told that the repository does not exist.
    waits_for_lost_access = True
    takes_assignees = True
    overtaken_by = (Change.CLOSED, Change.REOPENED)
    model_may_propose = True

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        issue = tracker.open_issue(action.repo, action.title, action.body, action.labels, action.assignees)
        receipt = Receipt.of(issue)
        receipt.dropped = issue.missing_labels(action.labels) + issue.missing_assignees(action.assignees)
        return receipt

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        # The status Issue can be older than the state, if the branch was deleted.
        any_age_label = STATUS if STATUS in write.action.labels else ""
        issue = tracker.own_issue(write.action.repo, write.id, since, any_age_label)
        return Receipt.of(issue) if issue else None

    def as_option(self, draft: ChangeDraft) -> Option | None:
        if not draft.title or not draft.text:
            return None
        posted = as_posted(draft.text)
        return Option(
            effect="write",
            name=f'Open the Issue "{draft.title}"',
            detail="assigned to whoever answers, with this text",
            quote=draft.text,
            notifies=mentioned_in(posted),
            done="I opened it",
            actions=[Action(verb=self.name, repo=draft.repo, title=draft.title, body=posted)],
        )

    def describe(self, action: Action) -> str:
        return f'the Issue "{action.title}"'

    def describe_done(self, action: Action, receipt: Receipt) -> str:
        return f"{self.past_tense} #{receipt.number}: {action.title}"
