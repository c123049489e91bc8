"""Keeps what is to come back on a day, and posts the comment of a reminder that was asked for on a thread."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence, Origin, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.reminders import Reminder, Reminders
from six6_bot.protocol.signals import NOTE
from six6_bot.recall.passages import hand_written_entries
from six6_bot.store.files import MEMORY, REMINDERS, advance_reader, reader_position
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text import dates, phrases
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render

_READER = "reminders"
_LONGEST_TEXT = 300
_KEPT_AFTER_DUE = timedelta(days=30)
_FURTHEST_PROMISE = timedelta(days=366)
_WHO = re.compile(r"(?i)^(?:me|us) ")
_BEFORE_TEXT = re.compile(r"(?i)^(?:to|about|that|of) ")


@dataclass
class ReminderKeeper:
    """The reminders during one step. Changes reach the file only with `save`."""

    context: Context
    stored: Reminders
    thoughts: list[Thought] = field(default_factory=list)

    def take_task(self, task: Task) -> None:
        """Keeps a reminder that was asked for, or a promise that a model has found."""
        if task.agent:
            raise Invalid("An agent cannot set a reminder")
        if task.due and task.cause:
            self._keep_promise(task, task.due, task.cause)
            return
        due, text = self._read_request(task)
        key = task.cause.id if task.cause else task.as_line()
        self._add(Reminder(id=_reminder_id(key), kind="asked", text=text, due=due, source=task.cause))
        self.context.reply_to_task(task, "reminder_set", when=self._when(due), text=text)

    def _read_request(self, task: Task) -> tuple[datetime, str]:
        """Returns when and of what to remind. "Tomorrow" counts from the command, however late that is read."""
        words = _WHO.sub("", one_line(task.msg or ""))
        asked_at = task.cause.at if task.cause else time_of(task.ts) or self.context.now
        try:
            due, text = (task.due, words) if task.due else dates.split_off_time(words, self._local(asked_at))
        except ValueError as error:
            raise Invalid(str(error), f"Write `remind WHEN to TEXT`, with a time such as {dates.EXAMPLES}.") from None
        text = shorten(_BEFORE_TEXT.sub("", text), _LONGEST_TEXT)
        if not text and not (task.cause and task.cause.number):
            raise Invalid("There is nothing to remind you of", "Put it after the time.")
        return due, text or "look at this again"

    def _keep_promise(self, task: Task, due: datetime, source: Evidence) -> None:
        text = shorten(one_line(task.msg or ""), _LONGEST_TEXT)
        reminder = Reminder(id=self._id_for(source.id, due), kind="promise", text=text, due=due, source=source)
        if not source.at - timedelta(days=1) <= due <= source.at + _FURTHEST_PROMISE:
            self.thoughts.append(Thought.dropped("its date is not within a year after the promise", text, [source]))
        elif any(other.source and other.source.id == source.id for other in self.stored.reminders):
            self.thoughts.append(Thought.dropped("it has a reminder already", text, [source]))
        else:
            self._add(reminder)

    def find_dates_in_notes(self) -> None:
        """Keeps a reminder for each new note that names a day to come."""
        context = self.context
        log = context.world.log
        new_signals = log.after(reader_position(context.store, _READER))
        for note in (signal for signal in new_signals if signal.kind == NOTE):
            found = dates.coming_date(note.excerpt, self._local(note.at))
            if found and found[0] > context.now - timedelta(days=1):
                due, text = found
                source = context.world.cite(note)
                self._add(Reminder(id=self._id_for(note.id, due), kind="note", text=text, due=due, source=source))
        if new_signals:
            advance_reader(context.store, _READER, log.head)

    def follow_memory(self) -> None:
        """Keeps a reminder for each fact that names a day to come, and drops it when the fact goes."""
        store = self.context.store
        page = store.read_or_skip(MEMORY)
        if page is None:
            return
        fingerprint = digest(page, length=8)
        if fingerprint == self.stored.memory:
            return
        self.stored.memory = fingerprint
        memory_file = MemoryFile(store, self.context.settings.zone, self.context.now)
        facts = [fact for fact in memory_file.held() if fact.kind in ("note", "learned")]
        lines = hand_written_entries(store)
        present = {"", *(fact.id for fact in memory_file.supersedable()), *lines}
        forgotten = memory_file.forgotten_evidence()
        self.stored.reminders = [
            each
            for each in self.stored.reminders
            if each.fact in present and not (each.source and each.source.id in forgotten)
        ]
        for fact in facts:
            found = dates.coming_date(fact.text, self._local(fact.at))
            self._add_fact(fact.id, found, fact.evidence[0] if fact.evidence else None)
        now = self._local(self.context.now)
        for line_id, line in lines.items():
            # Nobody knows when such a line was written, so "on Friday" says nothing there.
            self._add_fact(line_id, dates.coming_date(one_line(line.text), now, only_calendar_dates=True), None)

    def _add_fact(self, fact_id: str, found: tuple[datetime, str] | None, source: Evidence | None) -> None:
        if found and found[0] > self.context.now - timedelta(days=1):
            due, text = found
            reminder_id = self._id_for(source.id if source else fact_id, due)
            self._add(Reminder(id=reminder_id, kind="fact", text=text, due=due, source=source, fact=fact_id))

    def announce_due(self) -> None:
        """Says that each reminder which was asked for is due, on its thread if it has one. Lets go of old ones."""
        context = self.context
        for reminder in self.stored.reminders:
            if reminder.kind != "asked" or reminder.announced or context.now < reminder.due:
                continue
            reminder.announced = True
            source = reminder.source
            self.thoughts.append(Thought(f"Due now: {reminder.text}", [source] if source else [], id=reminder.id))
            if source and source.number and source.repo == context.access.home:
                body = render("replies/reminder", reminder=reminder, asked_on=phrases.day(self._local(source.at)))
                action = Action(verb="comment", repo=source.repo, number=source.number, body=body)
                write_id = digest(reminder.id, action.verb, action.repo)
                context.outbox.add(Write(id=write_id, action=action, queued_at=context.now, cause_at=source.at))
        self.stored.reminders = [each for each in self.stored.reminders if context.now < each.due + _KEPT_AFTER_DUE]

    def save(self) -> None:
        if self.stored != REMINDERS.view(self.context.store):
            REMINDERS.save(self.context.store, self.stored)

    def _add(self, reminder: Reminder) -> None:
        if any(other.id == reminder.id for other in self.stored.reminders):
            return
        reminder.text = shorten(reminder.text, _LONGEST_TEXT)
        self.stored.reminders.append(reminder)
        # A fact's words stay out of the log, so that forgetting it leaves none behind.
        about = f"the date in {reminder.fact}" if reminder.fact else reminder.text
        evidence = [reminder.source] if reminder.source else []
        origin: Origin = "model" if reminder.kind == "promise" else "person"
        text = f"Comes back on {self._when(reminder.due)}: {about}"
        self.thoughts.append(Thought(text, evidence, origin, reminder.id))

    def _id_for(self, source_id: str, due: datetime) -> str:
        """Returns one id for a note and for the fact that is made of it."""
        return _reminder_id(f"{source_id} {self._local(due).date()}")

    def _when(self, due: datetime) -> str:
        return phrases.day_and_time(self._local(due))

    def _local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.context.settings.zone)


def _reminder_id(key: str) -> str:
    return f"reminder-{digest(key, length=8)}"
