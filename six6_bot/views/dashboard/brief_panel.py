"""Arranges the brief for the dashboard: each section whole, what is owed first, and whom each line waits on."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.reminders import Reminder
from six6_bot.rules.policy.mutes import muted_threads
from six6_bot.rules.rule_input import cited_threads
from six6_bot.rules.sections import DATES, DECIDE, YOUR_TURN, SectionKind
from six6_bot.store.files import DECISIONS, FINDINGS
from six6_bot.threads.event import Event
from six6_bot.threads.requests import open_requests
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.world import World
from six6_bot.views.brief import Brief
from six6_bot.views.brief_lines import BriefLine
from six6_bot.views.grounds import in_words

_FEWEST_SHOWN = 3


@dataclass(frozen=True)
class Row:
    """A line of the brief. `asked` are the logins that it waits on, and `people` also those that it names."""

    line: BriefLine
    asked: list[str]
    people: list[str]

    @property
    def is_for_everyone(self) -> bool:
        """Whether it stays when the page is filtered to one person. Questions and urgent faults do."""
        return self.line.section is DECIDE or any(finding.urgent for finding in self.line.findings)


@dataclass(frozen=True)
class Request:
    """What a maintainer was asked on a thread which has no line. `event` is the post or the step that asks."""

    login: str
    thread: Evidence
    event: Evidence


@dataclass
class RowGroup:
    """A section of the brief, with its lines from the front and then those from the fold."""

    kind: SectionKind
    rows: list[Row] = field(default_factory=list)
    on_the_front: int = 0

    @property
    def is_owed(self) -> bool:
        """Whether it goes at the top of the page. Dates do, since they are all that a mind with only notes owes."""
        return self.kind.position <= YOUR_TURN.position or self.kind in DATES

    @property
    def shown_at_first(self) -> int:
        return max(self.on_the_front, _FEWEST_SHOWN)


@dataclass(frozen=True)
class BriefPanel:
    """`people` counts the lines that wait on each login, most first. `later` are the reminders that are not yet due."""

    owed: list[RowGroup]
    other: list[RowGroup]
    requests: list[Request]
    people: list[tuple[str, int]]
    later: list[Reminder]


def brief_panel(brief: Brief, reminders: list[Reminder], world: World, now: datetime) -> BriefPanel:
    """Returns the brief's lines by section. It adds the reminders that the brief shows only on their day."""
    front = [line for section in brief.sections for line in section.lines]
    fold = [line for section in brief.fold for line in section.lines]
    groups: dict[SectionKind, RowGroup] = {}
    requests = _requests_with_no_line(front + fold, world, now)
    people = Counter(request.login for request in requests)
    for line in front + fold:
        row = _row(line, world)
        groups.setdefault(line.section, RowGroup(line.section)).rows.append(row)
        people.update(row.people)
    for line in front:
        groups[line.section].on_the_front += 1
    in_order = sorted(groups.values(), key=lambda group: group.kind.position)
    shown_ids = {line.id for line in front + fold}
    set_by_hand = [each for each in reminders if each.kind == "asked" and not each.stopped]
    later = [each for each in set_by_hand if not each.noticed_at and each.id not in shown_ids]
    return BriefPanel(
        owed=[group for group in in_order if group.is_owed],
        other=[group for group in in_order if not group.is_owed],
        requests=requests,
        later=sorted(later, key=lambda reminder: reminder.due),
        people=people.most_common(),
    )


def _row(line: BriefLine, world: World) -> Row:
    threads = [thread for finding in line.findings for thread in cited_threads(finding, world)]
    asked = {login.lower() for finding in line.findings for login in finding.waits_on}
    asked.update(login for thread in threads for login in open_requests(thread))
    return Row(line, sorted(asked), sorted(asked | _maintainers_named(line, threads, world)))


def _maintainers_named(line: BriefLine, threads: list[Thread], world: World) -> set[str]:
    """Returns their logins. A login can be an ordinary word, so without an @ it counts only if they took part."""
    text = f"{line.words} {line.remark}".lower()
    took_part = {event.actor.lower() for thread in threads for event in thread.events}
    took_part.update(piece.by.lower() for piece in line.evidence)
    named = took_part.intersection(re.findall(r"[\w-]+", text)).union(re.findall(r"@([\w-]+)", text))
    return {login for login in named if any(world.people.is_maintainer(piece.repo, login) for piece in line.evidence)}


def _requests_with_no_line(lines: list[BriefLine], world: World, now: datetime) -> list[Request]:
    """Returns what maintainers were asked on the threads that are not in a line, muted or dormant, newest first."""
    findings = FINDINGS.view(world.store)
    left_out = {piece.subject for line in lines for finding in line.findings for piece in finding.evidence}
    left_out |= muted_threads(findings.open, DECISIONS.view(world.store))
    requests = []
    for thread in world.open_threads():
        if thread.subject in left_out or thread.repo in findings.unwatched or thread.dormant_from <= now:
            continue
        for login, event in open_requests(thread).items():
            if world.people.is_maintainer(thread.repo, login) and _is_owed(event, login, world):
                requests.append(Request(login, world.cite_thread(thread), in_words(event, world)))
    return sorted(requests, key=lambda request: request.event.at, reverse=True)


def _is_owed(request: Event, login: str, world: World) -> bool:
    """A question always is. A review or an assignment is if another asked for it, and it is not the author's turn."""
    if request.has_text:
        return True
    return request.actor.lower() != login and whose_turn(request.thread, world).whose != "author"
