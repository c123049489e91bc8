"""The one status Issue, whose body is the brief. An edit notifies nobody, so what must be heard is a comment."""

from datetime import datetime, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.health import Check
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.signals import LOCAL
from six6_bot.protocol.status import STATUS, StatusIssue, Trouble
from six6_bot.rules.policy.assignees import assignees
from six6_bot.sources.github.own_workflows import QUIET_REPOSITORY
from six6_bot.store.files import STATUS_ISSUE
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief

_WEEK = timedelta(days=7)

# A fault that passes sooner than this is not worth two notifications.
_REPORT_ERROR_AFTER = timedelta(hours=1)
_REPORT_WARNING_AFTER = timedelta(days=1)
# A fault in posting cannot be posted, and a quiet repository is no fault yet.
_ONLY_IN_THE_BRIEF = ("outbox", QUIET_REPOSITORY)


def is_wanted(context: Context) -> bool:
    """Says whether the settings call for a status Issue. The local tracker never has one."""
    settings = context.settings
    if context.access.home == LOCAL:
        return False
    if "issue" in settings.status.model_fields_set:
        return settings.status.issue
    return settings.attention.issues_per_week > 0


def may_comment(context: Context) -> bool:
    """Says whether the status Issue is wanted and has been opened, and the bot is not paused."""
    is_opened = STATUS_ISSUE.view(context.store).repo == context.access.home
    return is_wanted(context) and is_opened and not context.is_paused


def page(context: Context) -> str:
    """Returns the Issue's body. It names no age and no time of reading, so it changes only when the news does."""
    brief = compose_brief(context.store, context.settings, context.now, dated=False)
    markdown = brief.as_markdown(Links.without_trail(context.access.home)).strip()
    body = render("status", brief=markdown, access=context.access, is_weekly=context.settings.status.weekly)
    return f"{_welcome(context)}\n{body}" if _is_new_fork(context) else body


def _is_new_fork(context: Context) -> bool:
    """Says whether home is there only to hold the mind, and its status Issue is under a week old."""
    access = context.access
    issue = STATUS_ISSUE.view(context.store)
    is_new = issue.briefed_at is None or (not issue.has_briefed and context.now - issue.briefed_at < _WEEK)
    return (access.is_fork or access.project != access.home) and (is_new or issue.repo != access.home)


def _welcome(context: Context) -> str:
    """Returns the welcome. It is part of the body, so each edit brings what it calls missing up to date."""
    access = context.access
    watched = [repo for repo in access.watched if repo != access.home or not access.is_fork]
    agent = context.agent
    return render("welcome", access=access, watched=watched, models=agent.models, is_public=agent.backends.public)


def open_once(context: Context) -> list[Thought]:
    """Queues the opening of the status Issue if there is none, and stores its number once it is open."""
    home = context.access.home
    if not is_wanted(context) or STATUS_ISSUE.view(context.store).repo == home:
        return []
    write_id = digest("status", context.access.home_id)
    if write := context.outbox.get(write_id):
        if write.receipt:
            opened = StatusIssue(repo=home, number=write.receipt.number, url=write.receipt.url, briefed_at=context.now)
            opened.subscribed = [login for login in write.action.assignees if login not in write.receipt.dropped]
            STATUS_ISSUE.save(context.store, opened)
        return []
    if context.is_paused:
        return []
    action = Action(verb="open_issue", repo=home, title="six6 status", body=page(context), labels=[STATUS])
    action.assignees = assignees(context.store, context.access)
    context.enqueue(write_id, action, context.now)
    return [Thought("The brief gets an Issue of its own")]


def queue_fault_reports(context: Context, failing: dict[str, Check]) -> list[Thought]:
    """Updates the Issue's record of faults, and queues one comment on those that have lasted or are over."""
    if not may_comment(context):
        return []
    issue = STATUS_ISSUE.load(context.store)
    failing = {name: check for name, check in failing.items() if name not in _ONLY_IN_THE_BRIEF}
    recovered = {name: fault for name, fault in issue.troubles.items() if fault.told and name not in failing}
    issue.troubles = {
        name: issue.troubles.get(name) or Trouble(since=context.now, grave=check.status == "error")
        for name, check in failing.items()
    }
    lasting = {name: fault for name, fault in issue.troubles.items() if _is_time_to_report(fault, context.now)}
    thoughts = []
    if lasting or recovered:
        body = render("replies/health", broken=[failing[name] for name in lasting], mended=list(recovered))
        identity = [(name, fault.since, fault.told) for name, fault in (lasting | recovered).items()]
        queue_comment(context, issue, body, identity=identity)
        thoughts.append(Thought(f"Told the deciders {'of a lasting fault' if lasting else 'that it is mended'}"))
    for fault in lasting.values():
        fault.told = True
    STATUS_ISSUE.save(context.store, issue)
    return thoughts


def _is_time_to_report(fault: Trouble, now: datetime) -> bool:
    delay = _REPORT_ERROR_AFTER if fault.grave else _REPORT_WARNING_AFTER
    return not fault.told and now - fault.since >= delay


def queue_comment(context: Context, issue: StatusIssue, body: str, *, identity: object) -> None:
    """Queues a comment on the status Issue. The write's id comes from `identity`, so that it is posted only once."""
    action = Action(verb="comment", repo=issue.repo, number=issue.number, body=body)
    # Whoever closes or locks the Issue wants no more of its notifications.
    context.enqueue(digest("status", identity), action, context.now - _WEEK, only_if_open=True)
