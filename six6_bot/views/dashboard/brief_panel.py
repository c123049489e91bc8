"""Arranges the brief for the dashboard: each section whole, what is owed first, and whom each line waits on."""

from collections import Counter
from dataclasses import dataclass, field

from six6_bot.protocol.reminders import Reminder
from six6_bot.rules.sections import COMING, DECIDE, YOUR_TURN, SectionKind
from six6_bot.views.brief import Brief
from six6_bot.views.brief_lines import BriefLine

_FEWEST_SHOWN = 3


@dataclass(frozen=True)
class Row:
    """A line of the brief. `people` are the logins that it waits on, in lower case."""

    line: BriefLine
    people: list[str]

    @property
    def is_for_everyone(self) -> bool:
        """Whether it stays whoever is chosen: any maintainer can answer a question, or mend what is urgent."""
        return self.line.section is DECIDE or any(finding.urgent for finding in self.line.findings)


@dataclass
class RowGroup:
    """A section of the brief, with its lines from the front and then those from the fold."""

    kind: SectionKind
    rows: list[Row] = field(default_factory=list)
    on_the_front: int = 0

    @property
    def is_owed(self) -> bool:
        """Whether it leads the page. Dates do, since they are all that one person with notes can owe."""
        return self.kind.position <= YOUR_TURN.position or self.kind is COMING

    @property
    def shown_at_first(self) -> int:
        return max(self.on_the_front, _FEWEST_SHOWN)


@dataclass(frozen=True)
class BriefPanel:
    """`people` counts the lines that wait on each login, most first. `later` are the reminders that are not yet due."""

    owed: list[RowGroup]
    other: list[RowGroup]
    people: list[tuple[str, int]]
    later: list[Reminder]


def brief_panel(brief: Brief, reminders: list[Reminder]) -> BriefPanel:
    """Returns the brief's lines by section. It adds the reminders that the brief shows only on their day."""
    front = [line for section in brief.sections for line in section.lines]
    fold = [line for section in brief.fold for line in section.lines]
    groups: dict[SectionKind, RowGroup] = {}
    people: Counter[str] = Counter()
    for line in front + fold:
        row = Row(line, sorted({login.lower() for finding in line.findings for login in finding.waits_on}))
        groups.setdefault(line.section, RowGroup(line.section)).rows.append(row)
        people.update(row.people)
    for line in front:
        groups[line.section].on_the_front += 1
    in_order = sorted(groups.values(), key=lambda group: group.kind.position)
    shown_ids = {line.id for line in front + fold}
    asked = [each for each in reminders if each.kind == "asked" and not each.stopped]
    later = [each for each in asked if not each.noticed_at and each.id not in shown_ids]
    return BriefPanel(
        owed=[group for group in in_order if group.is_owed],
        other=[group for group in in_order if not group.is_owed],
        later=sorted(later, key=lambda reminder: reminder.due),
        people=people.most_common(),
    )
