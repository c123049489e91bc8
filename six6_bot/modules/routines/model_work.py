"""Has the assistant carry out a routine's task, or take one night's step of research, and keeps the routine's page."""

import re
from datetime import datetime
from textwrap import indent
from typing import NamedTuple

from six6_bot.agent.answers import Answer, as_comment, sources_behind
from six6_bot.agent.personas import ROUTINE
from six6_bot.agent.thread_text import both_ends
from six6_bot.agent.tools.memory import memory_page
from six6_bot.modules import Context
from six6_bot.modules.routines.events import Occasion
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.links import Links
from six6_bot.protocol.reminders import Routine
from six6_bot.protocol.work import Progress, Step
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import day
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief

_ROOM_FOR_MEMORY = 2000
_ROOM_FOR_THE_BRIEF = 1500
_ROOM_FOR_THE_PAGE = {"task": 3000, "research": 10_000}
_TOKENS_FOR_A_TASK = 14_000
"""Enough for a round or two of tools. Research may also take what the day's other routines leave."""
_MARGIN_IN_TOKENS = 4000
_NOT_FOR_A_MODEL = re.compile(r"(?m)^By a model, .*\n|(?<=\])\([^()\s]*\)|\u200b")


# The model is sent this class's schema, so a docstring here would become part of every request.
class ResearchStep(Answer):
    is_done: bool | None = False


class Report(NamedTuple):
    """What the model wrote, in Markdown. It is empty if there was nothing to say."""

    text: str
    sources: list[Evidence]
    is_conclusion: bool


def work_on(context: Context, routine: Routine, occasion: Occasion, all_routines: list[Routine]) -> Report:
    """Asks the model, and puts its answer on the routine's page. Raises `Six6Error` if there is no answer."""
    agent = context.agent
    is_last_night = routine.kind == "research" and not _nights_after(context, routine, context.now)
    shown = [*occasion.shown, *memory_page(agent.tool_context, _ROOM_FOR_MEMORY)]
    lines = _prompt(context, routine, occasion, shown)
    progress = Progress()
    agent.clear_task_failure(ROUTINE)
    form = ResearchStep if routine.kind == "research" else Answer
    reply = agent.ask(ROUTINE, lines, form, progress=progress, most_tokens=_most_tokens(context, routine, all_routines))
    if reply is None:
        raise agent.obstacle(ROUTINE) or Six6Error("The model gave no answer")

    in_the_prompt = Step(tool="recall", result="", sources=[*(source for source, _ in shown), *routine.sources])
    sources = sources_behind(reply, [*progress.steps, in_the_prompt])
    is_done = isinstance(reply, ResearchStep) and bool(reply.is_done)
    report = Report(reply.answer, sources, is_conclusion=is_last_night or is_done)
    if routine.kind == "task":
        routine.tokens = progress.tokens
    if report.text:
        _write_page(context, routine, report)
    return report


def _nights_after(context: Context, routine: Routine, moment: datetime) -> int:
    """Returns how many nights of research are still to come after a moment."""
    nights = 0
    while routine.schedule and routine.ends_at:
        moment = routine.schedule.next_after(moment, context.settings.zone)
        if moment >= routine.ends_at:
            break
        nights += 1
    return nights


def _prompt(context: Context, routine: Routine, occasion: Occasion, shown: list[tuple[Evidence, str]]) -> list[str]:
    """Returns the lines, the most important first. Of a long page they have the beginning and the end."""
    page = _NOT_FOR_A_MODEL.sub("", _page_text(context, routine))
    order = render(
        "routine_prompt",
        routine=routine,
        occasion=occasion,
        nights=_nights_after(context, routine, routine.set_at),
        nights_left=_nights_after(context, routine, context.now),
        last_run=routine.ran_at and f"{context.local(routine.ran_at):%A %Y-%m-%d at %H:%M}",
    )
    lines = [order.strip(), *(f"[{source.label}]\n{indent(text, '  ')}" for source, text in occasion.shown)]
    if page:
        heading = "Your notes so far" if routine.kind == "research" else "Your last report"
        lines.append(f"{heading}:\n{indent(both_ends(page, _ROOM_FOR_THE_PAGE[routine.kind]), '  ')}")
    if facts := shown[len(occasion.shown) :]:
        lines.append("\n".join(["MEMORY.md:", *(f"[{source.label}] {text}" for source, text in facts)]))
    if routine.kind == "task":
        sections = compose_brief(context.store, context.settings, context.now).sections
        front = "; ".join(f"{section.title}: {line.words}" for section in sections for line in section.lines)
        lines.append(f"The brief: {shorten(front, _ROOM_FOR_THE_BRIEF) or 'nothing is due'}")
    return lines


def _most_tokens(context: Context, routine: Routine, all_routines: list[Routine]) -> int:
    """Returns what this one may spend, so that it comes to an answer and leaves room for the day's other routines."""
    others = [each for each in all_routines if each is not routine and each.kind != "reminder"]
    due_times = [(each, each.due(context.settings.zone)) for each in others]
    kept = sum(each.likely_tokens for each, due in due_times if due and context.day_of(due) <= context.today)
    spare = context.agent.budget.left("routines").tokens - _MARGIN_IN_TOKENS
    return max(1, min(spare, _TOKENS_FOR_A_TASK), spare - kept if routine.kind == "research" else 0)


def _page_text(context: Context, routine: Routine) -> str:
    """Returns the page without its title, wherever a person has left that. Raises if the page is not Unicode."""
    return context.store.read(routine.page).replace(render("routine_page", routine=routine), "", 1).lstrip("\n")


def _write_page(context: Context, routine: Routine, report: Report) -> None:
    """A task's page holds its last report. Research adds each night's notes below, and its conclusion above them."""
    heading = "Conclusion" if report.is_conclusion else f"{context.today:%A} {day(context.today, with_year=True)}"
    section = f"## {heading}\n\n{as_comment(report.text, report.sources, Links.for_file())}"
    notes = ""
    if routine.kind == "research":
        notes = _page_text(context, routine)
        routine.sources = list({each.label: each for each in routine.sources + report.sources}.values())
    else:
        routine.sources = report.sources
    parts = [section, notes] if report.is_conclusion else [notes, section]
    context.store.write(routine.page, "\n".join(filter(None, [render("routine_page", routine=routine), *parts])))
