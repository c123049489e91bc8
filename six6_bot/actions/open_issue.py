"""Opens an Issue."""

from datetime import datetime

from six6_bot.actions.verb import Verb
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.status import STATUS
from six6_bot.threads.changes import Change


class OpenIssue(Verb):
    name = "open_issue"
    past_tense = "Opened"
    carries_marker = True
    has_result = True
    most_refusals = None
    takes_assignees = True
    overtaken_by = (Change.CLOSED, Change.REOPENED)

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

    def describe(self, action: Action) -> str:
        return f'the Issue "{action.title}"'

    def describe_done(self, action: Action, receipt: Receipt) -> str:
        return f"{self.past_tense} #{receipt.number}: {action.title}"
