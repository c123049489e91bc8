"""The weekly comment on the status Issue. It is how the brief reaches people who do not go and look."""

from datetime import timedelta

from six6_bot.modules import Context
from six6_bot.modules.monitor import status
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.protocol.status import StatusIssue
from six6_bot.store.files import CURSORS, STATUS_ISSUE
from six6_bot.text.templates import render
from six6_bot.views.brief import Brief, compose_brief
from six6_bot.views.week import response_times

_WEEK = timedelta(days=7)
_LONGEST_BRIEF = 10_000
"""Mail shows the fold open, so a long one is cut."""


def run(context: Context) -> list[Thought]:
    """Queues the comment if it is switched on, a week has passed since the last one, and there is something to tell."""
    now = context.now
    issue = STATUS_ISSUE.load(context.store)
    is_due = issue.briefed_at is not None and now - issue.briefed_at >= _WEEK
    if not is_due or not context.settings.status.weekly or not status.may_comment(context):
        return []
    if _is_about_to_open_an_issue(context):
        return []
    brief = compose_brief(context.store, context.settings, now, news_since=issue.briefed_at)
    if not _is_worth_a_notification(brief, issue):
        return []

    subscribed = {login.lower() for login in issue.subscribed}
    newcomers = [login for login in context.access.deciders if login.lower() not in subscribed]
    year, week, _ = now.isocalendar()
    status.queue_comment(context, issue, _body(context, brief, newcomers), identity=(year, week))
    issue.briefed_at = now
    issue.has_briefed = True
    issue.subscribed = issue.subscribed + newcomers
    STATUS_ISSUE.save(context.store, issue)
    return [Thought("The weekly brief is due")]


def _is_about_to_open_an_issue(context: Context) -> bool:
    """A comment is never edited, so it waits one run for the link to a question that this run has queued."""
    if not context.settings.attention.issues_per_week:
        return False
    unsent = [write for write in context.outbox.writes() if not write.settled]
    return any(write.action.verb == "open_issue" and write.queued_at == context.now for write in unsent)


def _is_worth_a_notification(brief: Brief, issue: StatusIssue) -> bool:
    """It takes news. The first comment needs none, since the first run's lines are never marked as new."""
    has_untold_lines = not issue.has_briefed and bool(brief.sections)
    return brief.has_news or bool(brief.settled) or has_untold_lines


def _body(context: Context, brief: Brief, newcomers: list[str]) -> str:
    if not context.partly_read_repos():  # Otherwise a response may be among the unread comments.
        brief.after_front = response_times(context.world, CURSORS.view(context.store), context.settings, context.now)
    markdown = brief.as_markdown(Links.without_trail(context.access.home), _LONGEST_BRIEF)
    return render("weekly", brief=markdown.strip(), newcomers=newcomers)
