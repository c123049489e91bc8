"""The brief: a short front with what matters most now, and a fold with everything else."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from six6_bot.protocol.base import time_of
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.health import NO_REPOSITORY, Check, failing
from six6_bot.protocol.links import Links
from six6_bot.protocol.settings import Settings
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.mutes import mutes_in_force, name_of_mute, pause_in_force
from six6_bot.rules.sections import BriefClock, SectionKind
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH
from six6_bot.text.inert import printable
from six6_bot.text.phrases import count_in_words, day, day_and_time, listing
from six6_bot.text.templates import render
from six6_bot.views.brief_entries import Entry
from six6_bot.views.brief_lines import BriefLine, LineWriter
from six6_bot.views.front import MOST_WARNINGS, Layout, lay_out, settled_since
from six6_bot.views.front_file import Settled

LONGEST_POST = 60_000
"""GitHub takes 65,536 characters. The rest is for what a post says around the brief."""
_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)
_ROOM_FOR_FOLD_HEADINGS = 1000
_MOST_MUTES_NAMED = 5
_CHECKS_ON_UNREAD_THREADS = ("GitHub", "backlog")
_YOURS = SectionKind("Assigned to you, or asked of you", -1)


class BriefSection(NamedTuple):
    title: str
    lines: list[BriefLine]


@dataclass
class Brief:
    """The brief at one moment, which can be rendered as Markdown, as text or as data. `compose_brief` makes it."""

    project: str
    date: str
    """The day in its headline. It is empty in an undated brief, as is `read_up_to`."""
    read_up_to: str
    unread_since: str
    """The day since which GitHub could not be read, or nothing."""
    has_run: bool
    models: list[str]
    checks: list[Check]
    standing: list[str]
    """Sentences on the pause, the mutes and what the bot has learned, so that a reader knows why it is quiet."""
    settled: list[Settled]
    settled_since: str
    """The day from which `settled` counts, or nothing for the last week."""
    dormant: int
    """How many open threads are dormant, and so have no line."""
    _layout: Layout
    _writer: LineWriter
    _news_since: datetime
    _reader: str
    has_errors_elsewhere: bool = False
    after_front: str = ""
    """Markdown that a caller wants between the front and the fold."""

    @cached_property
    def sections(self) -> list[BriefSection]:
        """The sections of the front."""
        lines = self._lines(self._front)
        for entry, line in zip(self._front, lines, strict=True):
            if entry.waits_on(self._reader):
                line.section = _YOURS
        return _in_sections(lines)

    @cached_property
    def fold(self) -> list[BriefSection]:
        return _in_sections(self._fold_lines)

    @property
    def fold_size(self) -> int:
        return len(self._ranked) - len(self._front)

    @property
    def has_news(self) -> bool:
        """Whether any line is marked as new, on the front or in the fold."""
        return any(self._mark(entry) for entry in self._ranked)

    @property
    def held_questions(self) -> int:
        """How many questions wait for the attention budget."""
        return sum(entry.is_held for entry in self._every_entry)

    @property
    def warnings(self) -> list[Check]:
        """The failing health checks on the front, errors first."""
        return failing(self.checks)[:MOST_WARNINGS]

    @property
    def further_warnings(self) -> list[Check]:
        return failing(self.checks)[MOST_WARNINGS:]

    @property
    def unseen(self) -> list[Check]:
        return [check for check in self.checks if check.unseen]

    @property
    def tally(self) -> str:
        """What the headline says after the date, such as "one decision, two faults". It counts the fold too."""
        entries = [entry for entry in self._every_entry if not entry.is_only_if_room]
        sizes = Counter(entry.section for entry in entries if not entry.is_fold_only)
        counted = sorted((kind for kind in sizes if kind.singular), key=lambda kind: kind.position)
        return render(
            "brief_tally",
            counts=[count_in_words(sizes[kind], kind.singular, kind.plural) for kind in counted],
            others=len(entries),
            needs_care=bool(failing(self.checks)) or self.has_errors_elsewhere,
            unread_since=self.unread_since,
            has_run=self.has_run,
            has_repository=all(check.name != NO_REPOSITORY for check in self.checks),
            has_read_threads=all(check.name not in _CHECKS_ON_UNREAD_THREADS for check in self.unseen),
        ).strip()

    @property
    def credit(self) -> str:
        """Says whether models had a part in it, and which."""
        return render("brief_credit", models=self.models).strip()

    @property
    def headline(self) -> str:
        name = f"{self.project}, {self.date}" if self.date else self.project
        return f"{name}: {self.tally}"

    def leave_out_errors(self) -> None:
        """Drops the errors from its checks, for a caller that prints them itself. The headline still counts them."""
        self.has_errors_elsewhere = any(check.status == "error" for check in self.checks)
        self.checks = [check for check in self.checks if check.status != "error"]

    def as_markdown(self, links: Links | None = None, longest: int | None = None) -> str:
        """Renders the front and the fold. The fold's weakest lines are left out, and counted, to fit `longest`.

        Without `links` it is for a file, and of any length. With them it is for a post, and fits one.
        """
        if links and longest is None:
            longest = LONGEST_POST
        links = links or Links.for_file()

        def listed(lines: list[BriefLine]) -> str:
            return "\n".join(line.as_markdown(links, names_origin=bool(self.models)) for line in lines)

        def with_fold(lines: list[BriefLine]) -> str:
            left_out = self.fold_size - len(lines)
            return render(
                "brief.md", brief=self, links=links, listed=listed, fold=_in_sections(lines), left_out=left_out
            )

        if longest is None:
            return with_fold(self._fold_lines)
        room = longest - len(with_fold([])) - _ROOM_FOR_FOLD_HEADINGS
        for index, line in enumerate(self._fold_lines):
            room -= len(listed([line])) + 1
            if room < 0:
                return with_fold(self._fold_lines[:index])
        return with_fold(self._fold_lines)

    def as_text(self, command: str, folder: str, flag: str, *, with_fold: bool = False, live: bool = False) -> str:
        """Renders it for a terminal. The fold is printed unasked if all its lines would have fitted on the front.

        Its hints can be pasted: `command` is the program, `folder` the mind's, and `flag` the option that names that.
        """
        with_fold |= len(self._ranked) <= self._layout.room and not any(each.is_fold_only for each in self._layout.fold)
        values = {"command": command, "folder": folder, "flag": flag, "with_fold": with_fold, "live": live}
        return printable(render("brief.txt", brief=self, **values))

    def as_data(self) -> dict[str, object]:
        """Returns what `--json` prints. Each section has its lines on the front, and then those in the fold."""
        sections: dict[str, list[dict[str, object]]] = {}
        for place, its_sections in [("front", self.sections), ("fold", self.fold)]:
            for section in its_sections:
                sections.setdefault(section.title, []).extend(_line_as_data(line, place) for line in section.lines)
        return {
            "headline": self.headline,
            "sections": sections,
            "held_questions": self.held_questions,
            "dormant": self.dormant,
            "settled": [
                {"label": each.about.label, "title": each.about.note, "link": each.about.url, "how": each.how}
                for each in self.settled
            ],
            "models": self.models,
            "checks": [check.as_data() for check in self.checks],
            "standing": self.standing,
        }

    @cached_property
    def _ranked(self) -> list[Entry]:
        return self._layout.front + self._layout.fold

    @cached_property
    def _front(self) -> list[Entry]:
        """The front for this reader: what waits on them takes the places of the weakest lines."""
        front = self._layout.front
        if not self._reader:
            return front
        urgent = [entry for entry in front if entry.is_urgent]
        yours = [entry for entry in self._ranked if entry.waits_on(self._reader)]
        return list(dict.fromkeys(urgent + yours + front))[: max(self._layout.room, len(urgent))]

    @cached_property
    def _fold_lines(self) -> list[BriefLine]:
        front = set(self._front)
        entries = [entry for entry in self._ranked if entry not in front]
        if self._reader:
            entries.sort(key=lambda entry: not entry.waits_on(self._reader))
        return self._lines(entries)

    @cached_property
    def _every_entry(self) -> list[Entry]:
        """The entries, with those that share a line with another. A thread counts once in each section."""
        entries = [each for entry in self._ranked for each in [entry, *entry.others]]
        return list({(entry.key, entry.section.title): entry for entry in reversed(entries)}.values())

    def _lines(self, entries: list[Entry]) -> list[BriefLine]:
        return [self._writer.line(entry, self._mark(entry)) for entry in entries]

    def _mark(self, entry: Entry) -> str:
        """Returns the word before a line that is new or has changed, and nothing for any other."""
        place = self._layout.places[entry.key]
        if place.news_at is None or place.news_at <= self._news_since:
            return ""
        return "New" if self.date else f"New on {self._writer.clock.day(place.news_at)}"


def compose_brief(
    store: Store,
    settings: Settings,
    now: datetime,
    *,
    just_read: bool = True,
    dated: bool = True,
    news_since: datetime | None = None,
    reader: str = "",
    checks: list[Check] | None = None,
) -> Brief:
    """Builds the brief from the state files.

    Without `just_read` it says that it has read up to the last run. Without `dated` it names no time of its own and
    gives dates in place of ages, so that it reads the same until something happens. What is new and what was settled
    count from `news_since`, if that is given. What waits on the login `reader` goes first. `checks` replace the stored
    health checks.
    """
    health = HEALTH.view(store)
    if checks is None:
        checks = health.own_checks()
    writer = LineWriter.of(store, settings, now, gives_ages=dated)
    clock = writer.clock
    layout = lay_out(store, now, settings.zone, checks)
    settled = settled_since(store, news_since or now - _WEEK)
    settled_from = news_since
    if settled and not dated and not news_since:
        settled_from = settled[-1].at
    read_at = now if just_read else time_of(health.updated_at)
    read_up_to = ""
    if read_at and dated and not health.unread_since:
        read_up_to = f"{day(clock.local_date(read_at))}, {read_at.astimezone(settings.zone):%H:%M %Z}"
    # An undated brief marks the news of the last day that had any, however long ago that was.
    news_times = [] if dated else [place.news_at for place in layout.places.values() if place.news_at]
    return Brief(
        project=FINDINGS.view(store).project.rpartition("/")[2] or "six6",
        date=f"{clock.local_date(now):%A} {clock.day(now)}" if dated else "",
        read_up_to=read_up_to,
        unread_since=clock.day(health.unread_since) if health.unread_since else "",
        has_run=read_at is not None,
        models=health.models,
        checks=checks,
        standing=_pause_and_mutes(DECISIONS.view(store), clock) + what_it_learned(writer.feedback),
        settled=settled,
        settled_since=clock.day(settled_from) if settled_from else "",
        dormant=FINDINGS.view(store).dormant,
        _layout=layout,
        _writer=writer,
        _news_since=news_since or max(news_times, default=now) - _DAY,
        _reader=reader,
    )


def _in_sections(lines: list[BriefLine]) -> list[BriefSection]:
    by_section: dict[SectionKind, list[BriefLine]] = {}
    for line in lines:
        by_section.setdefault(line.section, []).append(line)
    kinds = sorted(by_section, key=lambda kind: kind.position)
    return [BriefSection(kind.title, by_section[kind]) for kind in kinds]


def _line_as_data(line: BriefLine, place: str) -> dict[str, object]:
    return {
        "id": line.id,
        "text": line.text,
        "next_step": line.next_step,
        "note": line.note,
        "remark": line.remark,
        "doubt": line.doubt,
        "origin": line.origin,
        "links": list(line.urls),
        "place": place,
        "new": bool(line.mark),
    }


def _pause_and_mutes(decisions: list[Decision], clock: BriefClock) -> list[str]:
    sentences = []
    if pause := pause_in_force(decisions, clock.now):
        until = f" until {day_and_time(pause.expires_at, clock.now.astimezone(clock.zone))}" if pause.expires_at else ""
        sentences.append(f"Paused{until}.")
    if mutes := mutes_in_force(decisions):
        names = [name_of_mute(mute) for mute in mutes[-_MOST_MUTES_NAMED:]]
        if earlier := mutes[:-_MOST_MUTES_NAMED]:
            names.append(f"{len(earlier)} more on the dashboard")
        sentences.append(f"Muted: {listing(names)}.")
    return sentences


def what_it_learned(feedback: FeedbackWeights) -> list[str]:
    """Returns sentences on how its Issues were received, and on what it now asks less about."""
    sentences = []
    outcomes = feedback.latest_outcomes()
    if len(outcomes) > 1:
        sentences.append(f"You took up {outcomes.count('accepted')} of its last {len(outcomes)} Issues.")
    if quieter := feedback.quieter_kinds():
        sentences.append(f"It asks less about {listing(kind.description for kind in quieter)}.")
    return sentences
