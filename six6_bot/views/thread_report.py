"""What `six6 why N` says of a thread itself: whose turn it is, and what the briefs have said of it."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from six6_bot.protocol.findings import Evidence
from six6_bot.rules.working_days import working_days_between
from six6_bot.store.files import FINDINGS
from six6_bot.threads.event import Event
from six6_bot.threads.severity import Severity, severity_of
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.turns.turn import Turn
from six6_bot.threads.world import World
from six6_bot.views.front import showings
from six6_bot.views.front_file import FRONT, Showing

_MOST_SHOWINGS = 10


@dataclass(frozen=True)
class ThreadReport:
    opening: Event
    turn: Turn
    working_days: int
    """How long the turn has lasted."""
    is_dormant: bool
    has_a_line: bool
    """Whether the present brief has it, on the front or in the fold."""
    shares_a_line: bool
    """Whether it is a pull request that is named in the line of a rival, or of a series."""
    showings: list[Showing]
    """The latest times that it stood on the front, oldest first."""

    severity: Severity | None
    look_alike: Evidence | None
    originals: list[int]
    """The earlier issues that it most likely repeats."""
    labels: list[str]
    """Those that would fit, and that it does not have."""

    @property
    def is_on_the_front(self) -> bool:
        return any(showing.until is None for showing in self.showings)


def thread_reports(world: World, number: int, now: datetime, zone: tzinfo) -> list[ThreadReport]:
    """Returns a report on the thread with this number, for each repository that has one."""
    places = FRONT.view(world.store).places
    every_showing = showings(world.store)
    named_second = {cited.subject for finding in FINDINGS.view(world.store).open for cited in finding.evidence[1:]}
    reports = []
    for thread in (each for each in world.threads() if each.number == number):
        turn = whose_turn(thread, world)
        about_it = [showing for showing in every_showing if showing.about and showing.about.subject == thread.subject]
        report = ThreadReport(
            opening=thread.opened,
            turn=turn,
            working_days=working_days_between(turn.since, now, zone),
            is_dormant=thread.is_open and thread.dormant_from <= now,
            has_a_line=thread.subject in places and bool(places[thread.subject].version),
            shares_a_line=thread.is_pull and thread.subject in named_second,
            showings=about_it[-_MOST_SHOWINGS:],
            severity=severity_of(thread) if thread.is_issue else None,
            look_alike=world.cite_thread(alike) if (alike := world.look_alike(thread)) else None,
            originals=list(thread.assessment.originals) if thread.assessment else [],
            labels=[label for label in thread.assessment.labels if label not in thread.labels]
            if thread.assessment
            else [],
        )
        reports.append(report)
    return reports
