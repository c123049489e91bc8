"""The one status Issue. An edit notifies nobody, so what must be heard there is a comment."""

from datetime import timedelta

from six6_bot.modules import Context
from six6_bot.policy.refusals import pause_in_force
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.health import Check
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.signals import LOCAL
from six6_bot.protocol.status import STATUS, StatusIssue, Trouble
from six6_bot.store.files import DECISIONS, STATUS_ISSUE
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief

_WEEK = timedelta(days=7)
_PATIENCE = {True: timedelta(hours=1), False: timedelta(days=1)}
"""For a fault that failed a run, and for a warning. What passes sooner is not worth two notifications."""


def is_wanted(context: Context) -> bool:
    settings = context.settings
    return context.access.home != LOCAL and settings.status.issue and settings.attention.issues_per_week > 0


def page(context: Context) -> str:
    """It names no age and no time of reading, so it changes only when the news does."""
    brief = compose_brief(context.store, context.settings, context.now, dated=False)
    return render("status", brief=brief.as_markdown(Links.for_issue(context.access.home)).strip())


def open_once(context: Context) -> list[Thought]:
    store, home = context.store, context.access.home
    if not is_wanted(context) or STATUS_ISSUE.view(store).repo == home:
        return []
    key = digest("status", context.access.home_id)
    write = context.outbox.get(key)
    if write and write.receipt:
        found = StatusIssue(repo=home, number=write.receipt.number, url=write.receipt.url, briefed_at=context.now)
        STATUS_ISSUE.save(store, found)
    if write or pause_in_force(DECISIONS.view(store), context.now):
        return []
    issue = Action(verb="open_issue", repo=home, title="six6 status", body=page(context), labels=[STATUS])
    issue.assignees = list(context.access.deciders)
    context.outbox.add(Write(id=key, action=issue, queued_at=context.now, cause_at=context.now))
    return [Thought("The brief gets an Issue of its own")]


def speak(context: Context, broken: dict[str, Check]) -> list[Thought]:
    """One notice when something has broken and one when it has recovered, and the weekly brief if that is wanted."""
    store, now = context.store, context.now
    status = STATUS_ISSUE.load(store)
    if not is_wanted(context) or status.repo != context.access.home or pause_in_force(DECISIONS.view(store), now):
        return []
    thoughts = []
    # That it cannot post is not something that it can post.
    broken = {name: check for name, check in broken.items() if name != "outbox"}
    mended = {name: trouble for name, trouble in status.troubles.items() if name not in broken and trouble.told}
    status.troubles = {
        name: status.troubles.get(name) or Trouble(since=now, grave=check.status == "error")
        for name, check in broken.items()
    }
    lasting = {name: t for name, t in status.troubles.items() if not t.told and now - t.since >= _PATIENCE[t.grave]}
    if lasting or mended:
        cause = [(name, trouble.since, trouble.told) for name, trouble in (lasting | mended).items()]
        _comment(
            context, status, cause, render("replies/health", broken=[broken[n] for n in lasting], mended=list(mended))
        )
        thoughts.append(
            Thought("Told the deciders of a lasting fault" if lasting else "Told the deciders that it is mended")
        )
    for trouble in lasting.values():
        trouble.told = True
    if context.settings.status.weekly and now - (status.briefed_at or now) >= _WEEK:
        brief = compose_brief(store, context.settings, now)
        if brief.sections:
            status.briefed_at = now
            _comment(context, status, now.isocalendar()[:2], brief.as_markdown(Links.for_issue(status.repo)))
            thoughts.append(Thought("The weekly brief is due"))
    STATUS_ISSUE.save(store, status)
    return thoughts


def _comment(context: Context, status: StatusIssue, cause: object, body: str) -> None:
    comment = Action(verb="comment", repo=status.repo, number=status.number, body=body)
    context.outbox.add(
        Write(id=digest("status", cause), action=comment, queued_at=context.now, cause_at=context.now - _WEEK),
    )
