"""The sections of the brief that rules can choose from, and the clock by which their lines give an age."""

from datetime import date, datetime, tzinfo
from typing import NamedTuple

from six6_bot.rules.working_days import working_days_between
from six6_bot.text import phrases


class SectionKind(NamedTuple):
    title: str
    position: int
    """Sections stand in the brief in the order of this number."""
    is_owed: bool = False
    """Whether somebody waits for the reader here. Only such a section may fill the front."""
    is_fold_only: bool = False
    """Whether its lines stay in the fold even while the front has room."""
    singular: str = ""
    """What the brief's headline counts a finding here as. With none, the headline leaves the section out."""
    plural: str = ""


WARNINGS = SectionKind("A model warns", -10, singular="warning", plural="warnings")
DECIDE = SectionKind("Decide", 0, is_owed=True, singular="decision", plural="decisions")
BROKEN = SectionKind("Broken", 10, singular="fault", plural="faults")
YOUR_TURN = SectionKind(
    "Your turn", 20, is_owed=True, singular="thread waiting for you", plural="threads waiting for you"
)
RECURRING = SectionKind("Keeps coming back", 30, singular="recurring trouble", plural="recurring troubles")
STIRRING = SectionKind("Stirring", 40)
COMING = SectionKind("Coming", 50, singular="date to watch", plural="dates to watch")
WAS_DUE = SectionKind("Was due", 51, singular="date gone by", plural="dates gone by")
FROM_ROUTINES = SectionKind("From your routines", 52, singular="routine that ran", plural="routines that ran")
DATES = (COMING, WAS_DUE, FROM_ROUTINES)
UNFINISHED = SectionKind("Unfinished", 55)
FROM_SOURCES = SectionKind("From your sources", 60)
FROM_A_MODEL = SectionKind("A model also noticed", 70)
IDEAS = SectionKind("Ideas", 80, singular="idea", plural="ideas")
TO_LABEL = SectionKind("Labels that would fit", 90, is_fold_only=True)


class BriefClock(NamedTuple):
    now: datetime
    zone: tzinfo
    gives_ages: bool
    """False for the status Issue, which names dates instead, so that it changes only when the news does."""

    def local_date(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def day(self, moment: datetime) -> str:
        """Writes the moment's date, as in "3 March", with its year if that is long ago."""
        return phrases.day(self.local_date(moment), with_year=self.now - moment > phrases.YEAR_IS_UNCLEAR_AFTER)

    def wait(self, since: datetime) -> str:
        """Writes how long somebody has waited, as "6 working days", "since 3 March" or "since March 2025"."""
        if self.now - since > phrases.YEAR_IS_UNCLEAR_AFTER:
            return f"since {self.local_date(since):%B %Y}"
        if not self.gives_ages:
            return self.age(since)
        days = working_days_between(since, self.now, self.zone)
        return phrases.count(days, "working day") if days else "under a working day"

    def age(self, since: datetime) -> str:
        """Writes how long something has lasted, as "3 days" or as "since 3 March"."""
        return phrases.span(self.now - since) if self.gives_ages else f"since {self.day(since)}"
