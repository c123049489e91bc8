"""What a rule is given to look at."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.reminders import Reminder
from six6_bot.protocol.settings import Settings
from six6_bot.rules.working_days import after_working_days
from six6_bot.text import phrases
from six6_bot.text.excerpt import shorten
from six6_bot.threads.readings import READINGS, ExchangeReadings
from six6_bot.threads.thread import DORMANT_AFTER, Thread
from six6_bot.threads.turns import rivals_of, whose_turn
from six6_bot.threads.turns.turn import Reason, Turn
from six6_bot.threads.world import World

_MOST_NAMED = 5
_LONGEST_TITLE = 100


@dataclass
class RuleInput:
    """The project's state, the settings, the past decisions, and a clock.

    A rule cannot read the time. It asks whether a moment has come, and the earliest moment that has not is kept in
    `wake_at`. So the tick knows when to look again, and can skip the rules until then if nothing new is read.
    """

    world: World
    settings: Settings
    decisions: list[Decision]
    _now: datetime
    wake_at: datetime | None = None
    earlier: list[Finding] = field(default_factory=list)
    """The rules' findings of the last tick, for a rule whose findings keep their earlier anchors."""
    reminders: list[Reminder] = field(default_factory=list)
    writable: str = ""
    """The repository whose threads the bot may change."""

    def has_reached(self, moment: datetime) -> bool:
        """Says whether the moment has come. If it has not, the rules run again when it does."""
        self.look_again_at(moment)
        return moment <= self._now

    def is_within(self, start: datetime, length: timedelta) -> bool:
        """Says whether less than `length` has passed since `start`. If so, the rules run again when it has."""
        return not self.has_reached(start + length)

    def look_again_at(self, moment: datetime) -> None:
        """Makes the rules run again at that moment, even if nothing new is read."""
        if moment > self._now and (self.wake_at is None or moment < self.wake_at):
            self.wake_at = moment

    def start_of_last(self, length: timedelta) -> datetime:
        """Returns the start of a window that ends now.

        This does not make the rules run again, since most of what leaves a window changes nothing. A rule that uses
        it calls `look_again_at` with the moment at which its finding ends.
        """
        return self._now - length + timedelta.resolution

    def issues_of_last(self, length: timedelta) -> list[Thread]:
        """Returns the issues that were opened in a window that ends now, oldest first."""
        return self.world.issues(self.start_of_last(length))

    def has_waited(self, since: datetime, working_days: float) -> bool:
        """Says whether that many working days have passed. If they have not, the rules run again when they have."""
        if self._now - since > timedelta(weeks=1 + working_days // 5):
            return True  # A quick answer for the long waits, which are most.
        return self.has_reached(after_working_days(since, working_days, self.settings.zone))

    def is_dormant(self, thread: Thread) -> bool:
        """Says whether no person has touched the thread for 180 days. The built-in rules give it no line."""
        return self.has_reached(thread.dormant_from)

    @cached_property
    def awake_threads(self) -> list[Thread]:
        """The open threads that are not dormant."""
        return self._awake(self.world.open_threads())

    def _awake(self, threads: list[Thread]) -> list[Thread]:
        """Leaves out the dormant ones. For speed, the time of its last event rules out most threads first."""
        cutoff = self._now - DORMANT_AFTER
        ends = {each: each.dormant_from for each in threads if each.last_event_at > cutoff or not each.is_read}
        awake = [thread for thread, end in ends.items() if end > self._now]
        self.look_again_at(min(map(ends.__getitem__, awake), default=self._now))
        return awake

    @cached_property
    def readings(self) -> ExchangeReadings:
        return READINGS.view(self.world.store)

    def threads_owed_for(self, *reasons: Reason) -> dict[Thread, Turn]:
        """Returns the threads that are the maintainers' turn for one of these reasons, the longest wait first."""
        owed = [pair for reason in reasons for pair in self._owed_by_reason[reason]]
        return dict(sorted(owed, key=lambda pair: pair[1].since))

    @cached_property
    def _owed_by_reason(self) -> dict[Reason, list[tuple[Thread, Turn]]]:
        by_reason = defaultdict(list)
        for thread in self.awake_threads + self._awake(self.world.closed_issues_written_on()):
            turn = whose_turn(thread, self.world)
            by_reason[turn.why].append((thread, turn))
        return by_reason

    @cached_property
    def muted(self) -> set[str]:
        """The muted topics. A muted thread must not share a line with others, or it would hide that line."""
        return {topic for decision in self.decisions for topic in decision.muted}

    @cached_property
    def behind_a_rival(self) -> set[Thread]:
        """The pull requests that get no line, since that of a rival for the same issue names them.

        An approved one keeps its line, and else the one that has waited longest.
        """
        owed = [pair for why, pairs in self._owed_by_reason.items() if why.whose == "maintainers" for pair in pairs]
        fixes = [(pull, turn) for pull, turn in owed if pull.fixes and pull.subject not in self.muted]
        leaders: set[Thread] = set()
        behind = set()
        for pull, _ in sorted(fixes, key=lambda pair: (pair[1].why is not Reason.APPROVED, pair[1].since)):
            if leaders.isdisjoint(rivals_of(pull, self.world)):
                leaders.add(pull)
            else:
                behind.add(pull)
        return behind

    def day(self, moment: datetime) -> str:
        """Writes the moment's date in the configured time zone, as in "3 March". An old one has its year."""
        return phrases.day(moment.astimezone(self.settings.zone), with_year=self.needs_its_year(moment))

    def needs_its_year(self, moment: datetime) -> bool:
        return self.has_reached(moment + phrases.YEAR_IS_UNCLEAR_AFTER)

    def in_repo(self, repo: str) -> str:
        """Returns " in owner/name", or nothing for the project that the brief is about."""
        return "" if repo == self.world.project else f" in {repo}"

    def label(self, thread: Thread) -> str:
        """Returns how a person refers to the thread, such as "#12"."""
        return self.world.label(thread.opened)

    def name(self, thread: Thread) -> str:
        """Returns the thread's label and title, as in `#12 "Crash on start"`."""
        return f'{self.label(thread)} "{short_title(thread).rstrip(".")}"'

    def labels(self, threads: list[Thread]) -> str:
        """Lists the first few threads by label, and counts the rest."""
        names = [self.label(thread) for thread in threads[:_MOST_NAMED]]
        if len(threads) > _MOST_NAMED:
            names.append(f"{len(threads) - _MOST_NAMED} more")
        return phrases.listing(names)


def cited_threads(finding: Finding, world: World) -> list[Thread]:
    """Returns the issues and pull requests that a finding cites, as they are now."""
    threads = [world.thread(evidence.subject) for evidence in finding.evidence]
    return [thread for thread in threads if thread is not None]


def short_title(thread: Thread) -> str:
    return shorten(thread.title, _LONGEST_TITLE)


def fair_share(threads: list[Thread]) -> list[Thread]:
    """Cuts a flood down to as many threads as one tick weighs, and keeps their order.

    Everyone's first thread is taken before anyone's second, so that one person cannot crowd the others out.
    """
    threads_by_author = Counter[str]()
    rank_for_author = {}
    for thread in threads:
        threads_by_author[thread.opened.actor] += 1
        rank_for_author[thread] = threads_by_author[thread.opened.actor]
    chosen = set(sorted(threads, key=lambda thread: rank_for_author[thread])[:REPORTS_WEIGHED])
    return [thread for thread in threads if thread in chosen]


def fair_share_of_newest(threads: list[Thread]) -> list[Thread]:
    """The same for threads that come oldest first, where the newest matter most."""
    return fair_share(threads[::-1])[::-1]
