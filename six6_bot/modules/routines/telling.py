"""Brings what a routine has to say to its writer: on its thread, on their phone, and in the brief."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.agent.answers import as_comment
from six6_bot.modules import Context
from six6_bot.modules.routines.model_work import Report
from six6_bot.protocol.base import digest
from six6_bot.protocol.links import Links
from six6_bot.protocol.messages import Message
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.reminders import Reminder, Reminders, Routine
from six6_bot.text.inert import one_line, plain
from six6_bot.text.templates import render


@dataclass(frozen=True)
class News:
    """One thing that a routine says."""

    kind: str
    at: datetime
    """With `kind` it names the comment, so every run must give the same time for the same news."""
    heading: str
    """In Markdown."""
    report: Report | None = None


def tell(context: Context, stored: Reminders, routine: Routine, news: News) -> None:
    """A reminder enters the brief in any case, and anything else if the routine has no thread."""
    last_write = context.outbox.get(routine.last_write)
    if last_write and last_write.status == "failed":
        routine.thread = 0  # It is locked or gone.
    links = Links.for_issue(context.access.home)
    report = as_comment(news.report.text, news.report.sources, links) if news.report and news.report.text else ""
    page = routine.page if context.store.exists(routine.page) else ""
    page_url = context.agent.backends.state_file_url(page) if page else ""
    if routine.thread:
        goes_on = routine in stored.routines
        footer = render("replies/routine_footer", routine=routine, page=page, page_url=page_url, goes_on=goes_on)
        body = "\n".join(part for part in (news.heading, report, footer) if part.strip())
        action = Action(verb="comment", repo=context.access.home, number=routine.thread, body=body)
        routine.last_write = digest(routine.id, news.kind, news.at.timestamp())
        context.outbox.add(Write(id=routine.last_write, action=action, queued_at=context.now, cause_at=news.at))

    link = routine.source.url if routine.source and routine.thread else page_url
    if news.kind == "reminder":
        _put_in_brief(context, stored, routine, routine.text, news.at)
        context.notify(Message(id=routine.id, title="Reminder", text=routine.text, link=link, is_writers_own=True))
        return
    heading = one_line(plain(news.heading))
    context.notify(Message(id=routine.id, title="Routine", text=f"{heading}\n\n{plain(report)}".strip(), link=link))
    if not routine.thread:
        _put_in_brief(context, stored, routine, f"{heading} see {page}" if report else heading, context.now)


def _put_in_brief(context: Context, stored: Reminders, routine: Routine, text: str, due: datetime) -> None:
    """The line has the routine's id, and takes the place of its last one."""
    line = Reminder(id=routine.id, kind="routine", text=text, due=due, source=routine.source, noticed_at=context.now)
    stored.reminders = [*(each for each in stored.reminders if each.id != line.id), line]
