"""Takes in the threads that were read: stores them, and enters what is new on them in the journal."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.signals import CHANGED, EDITED, HISTORY, Signal
from six6_bot.threads.erasure.removals import Removal, removals_between
from six6_bot.threads.erasure.sweep import erase
from six6_bot.threads.event import Event
from six6_bot.threads.learning.boilerplate import learn_from_repetition
from six6_bot.threads.merging import merge
from six6_bot.threads.severity import own_cue
from six6_bot.threads.slimming import slim
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World


@dataclass
class Intake:
    """Takes in one repository's threads during one run."""

    world: World
    repo: str
    now: datetime
    watched_since: datetime
    """What happened before this is background."""
    news_from: datetime
    """What happened before this does not enter the journal."""
    is_by_bot: Callable[[Event], bool] = lambda _step: False
    """Says whether the bot itself took a step, which is then no news."""
    look_up_trust: Callable[[Event], None] | None = None
    """Corrects the trust of a step that is new."""

    def take(self, read: list[Thread]) -> list[Signal]:
        """Stages the threads, and returns the signals that it has added to the journal."""
        threads = []
        changed = []
        first_read = []
        new_events: list[Event] = []
        signals = []
        removals: list[Removal] = []
        for fresh in read:
            stored = self.world.storage.get(fresh.repo, fresh.number)
            lost = removals_between(stored, fresh) if stored else []
            removals += lost
            thread, new = merge(stored, fresh, self.now)
            own = self._judge(new)
            threads.append(thread)
            if stored is None:
                first_read.append(thread)
            if stored and _differs_only_by(own, stored, thread):
                continue
            changed.append(thread)
            news = [event for event in new if self._is_news(event, own)]
            new_events += news
            signals += self._change_signals(stored, thread, has_news=bool(news), has_lost_words=bool(lost))
        self.world.take(threads)
        if removals:
            erase(self.world.store, removals, self.world.storage.everything(), self.world.journal.after(0), self.now)
        if any(thread.is_issue and not thread.is_own for thread in first_read):
            learn_from_repetition(self.world, self.repo)
        _find_cues([thread for thread in changed if thread.is_issue and not thread.is_own])
        added = self._enter(new_events, signals, changed)
        for thread in threads:
            thread.note_change()
        self.world.storage.save(threads)
        slim(first_read, self.world, self.now)
        return added

    def note_whole_history(self) -> list[Signal]:
        """Says in the journal that all of the past has been read, so that the open issues are assessed by it."""
        return self.world.journal.add([self._history_signal("whole")], self.now)

    def _judge(self, new: list[Event]) -> list[Event]:
        """Settles the standing of each new event, and returns those that the bot has caused."""
        own = []
        for event in new:
            event.background = event.at < self.watched_since
            if event.has_text and not (event.thread.is_own and not event.key):
                continue
            if event.has_text or self.is_by_bot(event):
                event.trust = "bot"
                own.append(event)
            elif self.look_up_trust:
                self.look_up_trust(event)
        return own

    def _is_news(self, event: Event, own: list[Event]) -> bool:
        return event.at >= self.news_from and (_ends_a_persons_thread(event) or all(event is not mine for mine in own))

    def _change_signals(
        self, stored: Thread | None, thread: Thread, *, has_news: bool, has_lost_words: bool
    ) -> list[Signal]:
        """Returns a signal for an edit of the title or the text, or for any other change that no event tells of."""
        if stored is None or thread.is_gone:
            return []
        is_comparable = stored.updated_at is not None and not thread.is_own
        was_edited = (stored.title, stored.opened.fingerprint) != (thread.title, thread.opened.fingerprint)
        if not has_lost_words and (not is_comparable or (has_news and not was_edited)):
            return []
        kind = EDITED if was_edited else CHANGED
        return [_pointer(f"{thread.subject}:{kind}:{self.world.journal.head}", kind, self.now, thread)]

    def _enter(self, events: list[Event], signals: list[Signal], changed: list[Thread]) -> list[Signal]:
        """Adds a signal that points to each event. Threads from the past, which have none, get one for all."""
        events.sort(key=lambda event: event.at)
        pointers = [_pointer(event.id, event.kind, event.at, event.thread) for event in events]
        for event, pointer in zip(events, pointers, strict=True):
            pointer.background = event.background
        added = self.world.journal.add(pointers + signals, self.now) if pointers or signals else []
        for event, pointer in zip(events, pointers, strict=True):
            event.seq = pointer.seq
        if not added and any(not thread.is_own for thread in changed):
            return self.world.journal.add([self._history_signal("part")], self.now)
        return added

    def _history_signal(self, state: str) -> Signal:
        subject = f"{self.repo}:{HISTORY}"
        signal_id = f"{subject}:{self.world.journal.head}"
        return Signal(id=signal_id, kind=HISTORY, at=self.now, repo=self.repo, subject=subject, state=state)


def _find_cues(issues: list[Thread]) -> None:
    for issue in issues:
        found = own_cue(issue)
        issue.cue = f"{found[1].kind} in the {found[0]}" if found else ""


def _ends_a_persons_thread(event: Event) -> bool:
    return event.kind in ("closed", "reopened") and not event.thread.is_own


def _differs_only_by(own: list[Event], stored: Thread, thread: Thread) -> bool:
    """Says whether nothing has changed, apart from the time of update and what the bot has done itself."""
    others = [event for event in thread.events if all(event is not mine for mine in own)]
    if others != stored.events or any(map(_ends_a_persons_thread, own)):
        return False
    ignored = {"updated_at", "unread_between", "check_count", "events"}
    ignored.update(("labels", "assignees", "reviewers") if own else ())
    return all(getattr(thread, name) == getattr(stored, name) for name in Thread.__dataclass_fields__.keys() - ignored)


def _pointer(signal_id: str, kind: str, at: datetime, thread: Thread) -> Signal:
    """Returns a signal that holds no text, so that a post's words stand in one place."""
    return Signal(id=signal_id, kind=kind, at=at, repo=thread.repo, subject=thread.subject, number=thread.number)
