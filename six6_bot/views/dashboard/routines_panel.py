"""The dashboard's panel on the routines, each with its last report."""

from dataclasses import dataclass

from six6_bot.protocol.reminders import PAGES, Routine
from six6_bot.store.disk import Store
from six6_bot.store.files import REMINDERS
from six6_bot.text.inert import plain


@dataclass(frozen=True)
class RoutineRow:
    """`report` is Markdown: a task's last report, or the notes of research. `routine` is None once it has ended."""

    title: str
    report: str
    routine: Routine | None


def routines_panel(store: Store) -> list[RoutineRow]:
    """Returns the routines, and then the pages that ended ones have left, such as that of finished research."""
    routines = {routine.page: routine for routine in REMINDERS.view(store).routines}
    pages = store.names(f"{PAGES}*.md")
    store.prefetch(pages)
    rows = []
    for page in dict.fromkeys([*routines, *pages]):
        heading, _, report = store.read(page, errors="replace").partition("\n")
        routine = routines.get(page)
        title = (routine.text or f"Tell me {routine.trigger}") if routine else plain(heading.removeprefix("# "))
        rows.append(RoutineRow(title, report.strip(), routine))
    return rows
