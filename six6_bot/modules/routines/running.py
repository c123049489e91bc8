"""Runs the routines that are due, and reports.

A routine moves on in the same step that queues its comment, so after a kill or a lost race either both have happened
or neither has.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from six6_bot.agent.answers import as_comment
from six6_bot.agent.budget import day_and_month_starts
from six6_bot.agent.personas import ROUTINE
from six6_bot.modules import Context
from six6_bot.modules.routines import events, model_work
from six6_bot.modules.routines.events import Occasion
from six6_bot.modules.routines.model_work import Report
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import NoCall, Notice, NotRecorded, OutOfTime, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.protocol.messages import Message
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.reminders import Reminder, Reminders, Routine
from six6_bot.protocol.signals import LOCAL
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, plain
from six6_bot.text.templates import render

_FAILURES_UNTIL_TOLD = 3
_WAITS_AFTER_FAILURE = (timedelta(minutes=50), timedelta(hours=4), timedelta(hours=20))
_LONGEST_IN_THE_LOG = 2000
_SAME_TURN = timedelta(hours=12)
"""A task that ran late, and at most this long before its next time, has done that turn too."""


def run_due(context: Context, stored: Reminders) -> list[Thought]:
    """Runs each routine that is due once, however many of its times were missed. All of them rest during a pause."""
    if not stored.routines or context.is_paused:
        return []
    thoughts = []
    for routine in list(stored.routines):
        if routine.retry_at and context.now < routine.retry_at:
            continue
        run = _RoutineRun(context, stored, routine)
        try:
            with context.all_or_nothing(f"run {routine.id}"):
                run.attempt()
        except NotRecorded:
            raise
        except Six6Error as error:
            run.note_failure(error)
        thoughts += run.thoughts
    return thoughts


def end_if_writer_left(context: Context, stored: Reminders, routines: list[Routine]) -> list[Thought]:
    """Ends those of the routines whose writers have lost their access. Whoever has the terminal cannot lose it."""
    connect = context.agent.backends.forge
    home = context.access.home
    if connect is None or home == LOCAL:
        return []
    commands = [(each, each.source) for each in routines if each.source and (each.source.number or each.source.commit)]
    ended = [(routine, command) for routine, command in commands if connect().access_of(home, command.by) != "write"]
    for routine, _ in ended:
        stored.routines.remove(routine)
    return [
        Thought(f"Ended a routine, since {command.by} no longer has write access", [command], id=routine.id)
        for routine, command in ended
    ]


@dataclass
class _RoutineRun:
    context: Context
    stored: Reminders
    routine: Routine
    thoughts: list[Thought] = field(default_factory=list)

    def attempt(self) -> None:
        """Raises `Six6Error` if GitHub or the model fails, and the routine then stays due."""
        context = self.context
        routine = self.routine
        occasion = self._occasion()
        if occasion is None:
            return
        self.thoughts += end_if_writer_left(context, self.stored, [routine])
        if routine not in self.stored.routines:
            return
        report = None
        if routine.kind != "reminder" and context.agent.has_model(ROUTINE):
            report = model_work.work_on(context, routine, occasion, self.stored.routines)
        routine.since = context.now if routine.schedule else occasion.at
        routine.ran_at = context.now
        routine.failures = 0
        routine.retry_at = None
        if routine.awaited_number or (report and report.is_conclusion):
            self.stored.routines.remove(routine)
        if report:
            self._report(occasion, report)
        else:
            self._remind(occasion)

    def _occasion(self) -> Occasion | None:
        """Returns why the routine is to run now, if it is. One that needs a model never runs twice on one day."""
        context = self.context
        routine = self.routine
        day_start, _ = day_and_month_starts(context.now, context.settings)
        has_had_its_turn = routine.kind != "reminder" and routine.ran_at is not None and routine.ran_at >= day_start
        due = routine.due(context.settings.zone)
        if due is None:
            return None if has_had_its_turn else self._awaited()
        if due > context.now:
            return None
        if has_had_its_turn:
            if routine.ran_at and due - routine.ran_at > _SAME_TURN:
                return None  # Last night's turn came after midnight, so tonight's waits for midnight too.
            routine.since = context.now
            self.thoughts.append(Thought(f"Left out a turn of {routine.id}, which has run today").as_bookkeeping())
        elif routine.kind == "reminder" or context.agent.has_model(ROUTINE):
            return Occasion(due)
        else:
            context.notices.append(Notice("routines", "info", "A routine that is due, because it needs a model"))
        return None

    def _awaited(self) -> Occasion | None:
        """Asks GitHub, once in a run, whether the awaited event has come. A run with no token does not ask."""
        if not self.context.is_first_pass or self.context.agent.backends.forge is None:
            return None
        occasion = events.awaited(self.context, self.routine)
        if occasion is None and self.routine.failures:
            self.routine.failures = 0
            self.routine.retry_at = None
            self.thoughts.append(Thought(f"{self.routine.id} works again").as_bookkeeping())
        return occasion

    def _remind(self, occasion: Occasion) -> None:
        kind = "event" if occasion.headline else "reminder"
        self._tell(kind, occasion.at, self._render("routine_due", occasion=occasion))
        text = ": ".join(filter(None, [occasion.headline or "Due now", self.routine.text]))
        self.thoughts.append(Thought(text, occasion.sources, id=self.routine.id))

    def _report(self, occasion: Occasion, report: Report) -> None:
        """Research reports only its conclusion, and a task if it has something to say or its event has come."""
        routine = self.routine
        if report.is_conclusion or occasion.headline or (report.text and routine.kind == "task"):
            heading = self._render("routine_report", occasion=occasion, has_report=bool(report.text))
            self._tell("report", occasion.at, heading, report)
        said = report.text.partition("\n")[0] if report.is_conclusion else report.text
        text = f'On "{shorten(routine.text, 80)}": {shorten(one_line(said), _LONGEST_IN_THE_LOG) or "Nothing to say"}'
        self.thoughts.append(Thought(text, report.sources, "model", routine.id))

    def note_failure(self, error: Six6Error) -> None:
        """Waits longer after each failure, and says so at the third in a row. Research whose week is over then ends."""
        context = self.context
        routine = self.routine
        routine.retry_at = context.now + _WAITS_AFTER_FAILURE[min(routine.failures, len(_WAITS_AFTER_FAILURE) - 1)]
        if isinstance(error, NoCall) and not isinstance(error, OutOfTime):
            routine.retry_at = day_and_month_starts(context.now, context.settings)[0] + timedelta(days=1)
        routine.failures += 1
        is_over = routine.ends_at is not None and context.now >= routine.ends_at
        has_ended = is_over and routine.failures >= _FAILURES_UNTIL_TOLD
        if has_ended:
            self.stored.routines.remove(routine)
        thought = Thought(f"A routine could not run: {error.message}", id=routine.id)
        if has_ended or routine.failures == _FAILURES_UNTIL_TOLD:
            heading = self._render("routine_failing", error=error, has_ended=has_ended)
            self._tell("end" if has_ended else "failure", routine.since, heading)
        self.thoughts.append(thought if routine.failures <= _FAILURES_UNTIL_TOLD else thought.as_bookkeeping())

    def _render(self, template: str, **values: object) -> str:
        links = Links.for_issue(self.context.access.home)
        return render(f"replies/{template}", routine=self.routine, links=links, **values)

    def _tell(self, kind: str, at: datetime, heading: str, report: Report | None = None) -> None:
        """Brings news to the writer: on the routine's thread or else in the brief, and on their phone.

        `kind` and `at` name the comment, so every run must give the same for the same news. `heading` is Markdown.
        """
        context = self.context
        routine = self.routine
        last_write = context.outbox.get(routine.last_write)
        if last_write and last_write.status == "failed":
            routine.thread = 0  # It is locked or gone.
        text = (
            as_comment(report.text, report.sources, Links.for_issue(context.access.home))
            if report and report.text
            else ""
        )
        page = routine.page if context.store.exists(routine.page) else ""
        page_url = context.agent.backends.state_file_url(page) if page else ""
        if routine.thread:
            goes_on = routine in self.stored.routines
            footer = self._render("routine_footer", page=page, page_url=page_url, goes_on=goes_on)
            body = "\n".join(part for part in (heading, text, footer) if part.strip())
            action = Action(verb="comment", repo=context.access.home, number=routine.thread, body=body)
            routine.last_write = context.enqueue(digest(routine.id, kind, at.timestamp()), action, at)

        link = routine.source.url if routine.source and routine.thread else page_url
        if kind == "reminder":
            self._put_in_brief(routine.text, at)
            context.notify(Message(id=routine.id, title="Reminder", text=routine.text, link=link, is_writers_own=True))
            return
        heading = one_line(plain(heading))
        context.notify(Message(id=routine.id, title="Routine", text=f"{heading}\n\n{plain(text)}".strip(), link=link))
        if not routine.thread or routine not in self.stored.routines:  # Its last comment has no next, if it fails.
            self._put_in_brief(f"{heading} see {page}" if text else heading, context.now)

    def _put_in_brief(self, text: str, due: datetime) -> None:
        """The line has the routine's id, and takes the place of its last one."""
        line = Reminder(id=self.routine.id, kind="routine", text=text, due=due, source=self.routine.source)
        line.noticed_at = self.context.now
        line.is_posted = bool(self.routine.thread)
        self.stored.reminders = [*(each for each in self.stored.reminders if each.id != line.id), line]
