"""Keeps what is to come back on a day, and posts the comment of a reminder that was asked for on a thread."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from six6_bot.modules import Context
from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence, Origin, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.memory import Fact
from six6_bot.protocol.messages import Message
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.reminders import Reminder, Reminders, digits_of_id, id_of_date
from six6_bot.protocol.signals import Cursor, Signal
from six6_bot.recall.passages import read_memory_file
from six6_bot.sources.notes import LOGS_CURSOR
from six6_bot.store import daily_log
from six6_bot.store.files import CURSORS, HEALTH, MEMORY, RECENT_LOGS
from six6_bot.text import phrases
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.text.times import UnclearTime
from six6_bot.text.times.commands import EXAMPLES, split_reminder, text_of, without_opening
from six6_bot.text.times.meaning import MOST_YEARS_AHEAD, is_too_far
from six6_bot.text.times.notes import ComingDate, coming_dates

_LONGEST_TEXT = 1000
_KEPT_AFTER_DUE = timedelta(days=30)
_FURTHEST_PROMISE = timedelta(days=366)
_TOO_FAR = f"is more than {MOST_YEARS_AHEAD} years ahead"


@dataclass
class ReminderKeeper:
    """The reminders during one step, and the thoughts that come of them."""

    context: Context
    stored: Reminders
    thoughts: list[Thought] = field(default_factory=list)

    def take_task(self, task: Task) -> None:
        """Keeps a reminder that was asked for, or a promise that a model has found."""
        if task.due and task.cause:
            self._keep_promise(task, task.due, task.cause)
            return
        due, text = self._read_request(task)
        key = task.cause.id if task.cause else task.as_line()
        reminder = Reminder(id=f"reminder-{digits_of_id(key)}", kind="asked", text=text, due=due, source=task.cause)
        self._add(reminder)
        self.context.reply_to_task(task, "reminder_set", when=self.context.when(due), reminder=reminder)

    def end_date(self, reminder_id: str) -> Thought:
        """Stops a date that meditation has found to be moved or met, if it is still there."""
        for reminder in self.stored.reminders:
            reminder.stopped |= reminder.id == reminder_id
        return Thought(f"{reminder_id} has ended").as_bookkeeping()

    def drop_too_far(self) -> None:
        """Refuses a stored reminder that would be refused if it were asked for now, and tells whoever set it."""
        for reminder in [each for each in self.stored.reminders if is_too_far(each.due, self.context.now)]:
            self.stored.reminders.remove(reminder)
            problem = f"The year {reminder.due.year} {_TOO_FAR}, so I have dropped the reminder {reminder.id}"
            self.thoughts.append(Thought(problem if reminder.fact else f"{problem}: {reminder.text}", id=reminder.id))
            if reminder.kind == "asked":
                self._comment(reminder, "reminder_dropped", problem=problem)

    def _read_request(self, task: Task) -> tuple[datetime, str]:
        """Returns when and of what to remind. "Tomorrow" counts from the command, however late that is read."""
        words = one_line(task.msg or "")
        asked_at = self.context.local(task.cause.at if task.cause else time_of(task.ts) or self.context.now)
        try:
            due, text = (task.due, text_of(without_opening(words))) if task.due else split_reminder(words, asked_at)
        except UnclearTime as error:
            raise Invalid(str(error), f"Write `remind WHEN to TEXT`, with a time such as {EXAMPLES}.") from None
        if is_too_far(due, asked_at):
            raise Invalid(f"The year {due.year} {_TOO_FAR}")
        text = checked_text(text, task)
        if not text and not (task.cause and task.cause.number):
            raise Invalid("There is nothing to remind you of", "Put it after the time.")
        return due, text or "look at this again"

    def _keep_promise(self, task: Task, due: datetime, source: Evidence) -> None:
        text = one_line(task.msg or "")
        if not source.at - timedelta(days=1) <= due <= source.at + _FURTHEST_PROMISE:
            self.thoughts.append(Thought.dropped("its date is not within a year after the promise", text, [source]))
        elif any(other.source and other.source.id == source.id for other in self.stored.reminders):
            self.thoughts.append(Thought.dropped("it has a reminder already", text, [source]))
        else:
            self._add(Reminder(id=self._id_for(source.id, due), kind="promise", text=text, due=due, source=source))

    def find_dates(self) -> None:
        """Keeps a reminder for each day to come that a new note or a fact names."""
        self._follow_notes()
        self._follow_memory()

    def _follow_notes(self) -> None:
        """Goes by the logs and not by new signals, since a note that is deleted or changed back gives none."""
        store = self.context.store
        seen = CURSORS.view(store).sources.get(LOGS_CURSOR, Cursor()).seen
        if seen == self.stored.logs:
            return
        names = daily_log.log_names(store)
        deleted = sorted(self.stored.logs.keys() - names)
        behind_facts = {source.id for fact in self.context.open_memory().known() for source in fact.evidence}
        for name in deleted + names[-RECENT_LOGS:]:
            if seen.get(name) != self.stored.logs.get(name) and store.read_or_skip(name) is not None:
                self._follow_log(name, behind_facts)
        self.stored.logs = dict(seen)

    def _follow_log(self, name: str, behind_facts: set[str]) -> None:
        """An edited note has a new id, so its old dates end. One that gave a fact leaves its dates to that fact."""
        context = self.context
        entries = {entry.id: entry.text for entry in daily_log.notes(context.store, name)}
        for reminder in list(self.stored.reminders):
            source = reminder.source
            if source and source.url == name and source.id not in entries and not (reminder.fact or reminder.stopped):
                self._end_with_its_source(reminder)
        notes = filter(None, (context.world.journal.get(each) for each in entries if each not in behind_facts))
        context.each_alone(notes, "read the dates in", lambda note: self._add_dates_in_note(note, entries[note.id]))

    def _add_dates_in_note(self, note: Signal, text: str) -> None:
        for found in coming_dates(one_line(text), self.context.local(note.at), is_a_diary=True):
            self._add_date(found, self.context.world.cite(note))

    def _follow_memory(self) -> None:
        """Searches the facts, as they now read, when the memory has changed. A date or a promise ends with its fact."""
        context = self.context
        page = context.store.read_or_skip(MEMORY)
        if page is None or digest(page) == self.stored.memory:
            return
        self.stored.memory = digest(page)
        memory_file = context.open_memory()
        lines = {line.id: line.text for line in read_memory_file(context.store, MEMORY, context.settings.zone)}
        facts = {fact.id: fact for fact in memory_file.known()}
        present = {"", *lines, *(fact.id for fact in memory_file.supersedable())}
        forgotten = memory_file.forgotten_evidence()
        once_cited = {source.id for fact in facts.values() for source in fact.evidence}
        outdated = once_cited - {source.id for fact in facts.values() if fact.id in present for source in fact.evidence}
        for reminder in list(self.stored.reminders):
            ended = forgotten | outdated if reminder.kind == "promise" else forgotten
            if reminder.fact not in present or (reminder.source and reminder.source.id in ended):
                self._end_with_its_source(reminder)
        for line_id, text in lines.items():
            if line_id not in facts:
                context.alone(f"read the dates in {line_id}", partial(self._add_dates_in_line, line_id, text))
            elif facts[line_id].kind in ("note", "learned"):
                context.alone(f"read the dates in {line_id}", partial(self._add_dates_in_fact, facts[line_id], text))

    def _add_dates_in_fact(self, fact: Fact, text: str) -> None:
        """A date that one of the fact's sources has given already becomes the fact's, and lasts while that names it."""
        dates = [(found, self._source_of(found, fact)) for found in coming_dates(text, self.context.local(fact.at))]
        texts = {self._id_for(source.id if source else fact.id, found.at): found.text for found, source in dates}
        for reminder in list(self.stored.reminders):
            if reminder.id in texts and not reminder.fact:
                reminder.fact = fact.id
                self.thoughts.append(Thought(f"{reminder.id} will end with {fact.id}").as_bookkeeping())
            elif reminder.id not in texts and reminder.fact == fact.id:
                self._end_with_its_source(reminder)
            elif reminder.fact == fact.id and text != fact.text:
                reminder.text = texts[reminder.id]
        for found, source in dates:
            self._add_date(found, source, fact.id)

    def _source_of(self, found: ComingDate, fact: Fact) -> Evidence | None:
        """Returns the source that has a reminder for that day, or else the first, so that a stop keeps holding."""
        kept = {reminder.id for reminder in self.stored.reminders}
        givers = [source for source in fact.evidence if self._id_for(source.id, found.at) in kept]
        return next(iter(givers + fact.evidence), None)

    def _end_with_its_source(self, reminder: Reminder) -> None:
        self.stored.reminders.remove(reminder)
        # Without a thought nothing would be saved, and the tick would still show it on its day.
        self.thoughts.append(Thought(f"{reminder.id} has ended with its note or its fact").as_bookkeeping())

    def _add_dates_in_line(self, line_id: str, text: str) -> None:
        """Nobody knows when a hand-written line was written, so "on Friday" says nothing there."""
        searched_at = self.context.local(self._previous_run() or self.context.now)
        for found in coming_dates(one_line(text), searched_at, only_calendar_dates=True):
            self._add_date(found, None, line_id)

    def _add_date(self, found: ComingDate, source: Evidence | None, fact_id: str = "") -> None:
        """Keeps a date, unless it had passed by the previous run, as most of those in old logs have."""
        counts_from = self._previous_run() or (source.at if source and not source.is_note else self.context.now)
        if found.at > counts_from - timedelta(days=1):
            reminder = Reminder(
                id=self._id_for(source.id if source else fact_id, found.at),
                kind="fact" if fact_id else "note",
                text=found.text,
                due=found.at,
                source=source,
                fact=fact_id,
            )
            self._add(reminder)

    def _previous_run(self) -> datetime | None:
        """Returns when a run last saved the state, if one has."""
        return time_of(HEALTH.view(self.context.store).updated_at)

    def announce_due(self) -> None:
        """Notices each reminder that is due, and says so if it was asked for. Lets go of old ones."""
        now = self.context.now
        due = [each for each in self.stored.reminders if not each.noticed_at and each.due <= now]
        self.context.each_alone(due, "announce", self._notice)
        self.stored.reminders = [
            each for each in self.stored.reminders if now - (each.noticed_at or each.due) < _KEPT_AFTER_DUE
        ]

    def _notice(self, reminder: Reminder) -> None:
        reminder.noticed_at = self.context.now
        if reminder.stopped:
            return
        if reminder.kind != "asked":
            self.thoughts.append(Thought(f"The day of {reminder.id} has come").as_bookkeeping())
            return
        source = reminder.source
        self.thoughts.append(Thought(f"Due now: {reminder.text}", [source] if source else [], id=reminder.id))
        link = source.url if source else ""
        message = Message(id=reminder.id, title="Reminder", text=reminder.text, link=link, is_writers_own=True)
        self.context.notify(message)
        if source:
            self._comment(reminder, "reminder", asked_on=phrases.day(self.context.local(source.at)))

    def _comment(self, reminder: Reminder, template: str, **values: object) -> None:
        """Queues the one later comment that a reminder gets, if it was asked for on a thread."""
        context = self.context
        source = reminder.source
        if source and source.number and source.repo == context.access.home:
            body = render(f"replies/{template}", reminder=reminder, **values)
            action = Action(verb="comment", repo=source.repo, number=source.number, body=body)
            context.enqueue(digest(reminder.id, action.verb, action.repo), action, source.at)

    def _add(self, reminder: Reminder) -> None:
        if any(other.id == reminder.id for other in self.stored.reminders):
            return
        self.stored.reminders.append(reminder)
        # A fact's words stay out of the log, so that forgetting it leaves none behind.
        about = f"the date in {reminder.fact}" if reminder.fact else reminder.text
        evidence = [reminder.source] if reminder.source else []
        origin: Origin = "model" if reminder.kind == "promise" else "person"
        text = f"Comes back on {self.context.when(reminder.due)}: {about}"
        self.thoughts.append(Thought(text, evidence, origin, reminder.id))

    def _id_for(self, source_id: str, due: datetime) -> str:
        return id_of_date(source_id, self.context.day_of(due))


def checked_text(text: str, task: Task) -> str:
    """Returns the text to keep, which names the commit that it was written under. Refuses one that is too long."""
    if len(text) > _LONGEST_TEXT:
        raise Invalid(f"That text is over {_LONGEST_TEXT:,} characters", "Shorten it, or link to the rest.")
    return f'{text} (on "{one_line(task.topic)}")'.strip() if task.topic else text
