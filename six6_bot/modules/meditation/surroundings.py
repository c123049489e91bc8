"""Chooses what the model sees beside a day: `MEMORY.md`, the brief, what is in progress, and the month before.

Each has a fixed room, so the prompt does not grow with the project. What bears on the day goes first, then the newest.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from six6_bot.modules import Context
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.passages import DayPassage, from_facts, from_signal
from six6_bot.protocol.memory import OPINIONS, Activity, Fact, Meditation
from six6_bot.protocol.signals import LOCAL
from six6_bot.recall.known import most_related, prompt_line
from six6_bot.recall.passages import Passage, read_memory_file
from six6_bot.store import daily_log, now_page
from six6_bot.store.files import MEMORY, REMINDERS
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.threads.exchange import Exchange
from six6_bot.views.brief import compose_brief

_EARLIER = timedelta(days=30)
_ROOM_FOR_MEMORY = 3000
_ROOM_FOR_EARLIER = 2000
_ROOM_FOR_AN_EARLIER_ONE = 220
_MOST_DATES = 8
_BRIEF_LINES = 6
_ROOM_FOR_A_BRIEF_LINE = 130


@dataclass(frozen=True)
class Night:
    """The model's work on one day: what it can change, and what it is shown, by the label or id that it is to cite."""

    context: Context
    memory_file: MemoryFile
    state: Meditation
    day: date
    today: dict[str, DayPassage]
    earlier: dict[str, DayPassage]
    memory: dict[str, Passage]
    learned: set[str]
    """The ids of the facts that a model has learned, and so may merge."""
    told: dict[str, DayPassage]
    """The facts that are a writer's own words, and so are evidence."""
    dates: dict[str, Fact]
    """The dates in notes and the promises that are to come back, and have no fact with which they would end."""
    in_progress: dict[str, Activity]
    brief: list[str]

    def lines(self) -> dict[str, str]:
        """Returns the line of each thing that may be cited, the most important first."""
        lines = {label: f"[{label}] {passage.as_prompt_line()}" for label, passage in self.today.items()}
        lines |= {label: f"In progress, as {label}: {each.summary}" for label, each in self.in_progress.items()}
        for label, known in self.memory.items():
            lines[label] = prompt_line(known) + (" (yours)" if label in self.learned else "")
        for label, dated in self.dates.items():
            lines[label] = f"A date to watch, as {label}: {shorten(dated.text, _ROOM_FOR_AN_EARLIER_ONE)}"
        for label, passage in self.earlier.items():
            lines[label] = f"From {passage.evidence.at:%Y-%m-%d}: [{label}] {passage.as_prompt_line()}"
        return lines


def around(context: Context, memory_file: MemoryFile, state: Meditation, day: Day, today: list[DayPassage]) -> Night:
    """Returns the day's passages, with what is to stand beside them."""
    texts = [passage.text for passage in today]
    memory_file.save(context.settings.memory.max_characters)  # The rules' new facts must be on the page.
    page = list(read_memory_file(context.store, MEMORY, context.settings.zone))
    # A provider may refuse a request for one text in it. So a day that has failed is tried again with no other's text,
    # and its own text stays out of the other days' prompts.
    has_failed = state.waiting[day.date].tries > 0
    left_out = memory_file.forgotten_evidence().union(*(left.signals for left in state.waiting.values()))
    month = [] if has_failed else _month_before(context, day, without=state.waiting.keys())
    earlier = {each.evidence.id: each for each in month if each.evidence.id not in left_out}
    searchable = [Passage(key, "note", each.text, "", f"{each.evidence.at:%Y-%m-%d}") for key, each in earlier.items()]
    fitting = _best_that_fit(searchable, texts, _ROOM_FOR_EARLIER)
    state.in_progress = now_page.current(state.in_progress, context.now)
    return Night(
        context,
        memory_file,
        state,
        day.date,
        today={f"e{number}": passage for number, passage in enumerate(today, 1)},
        earlier={f"p{number}": earlier[passage.id] for number, passage in enumerate(fitting, 1)},
        memory={passage.id: passage for passage in _best_that_fit(page, texts, _ROOM_FOR_MEMORY)},
        learned={fact.id for fact in memory_file.held() if fact.origin == "model" and fact.kind not in OPINIONS},
        told=from_facts(memory_file.held()),
        dates={} if has_failed else _dates_to_watch(context),
        in_progress={f"n{number}": each for number, each in enumerate(state.in_progress, 1)},
        brief=[] if has_failed else _brief_lines(context),
    )


def _dates_to_watch(context: Context) -> dict[str, Fact]:
    """Returns the nearest such dates in the form of facts, since the same words may end them."""
    dates = {}
    for reminder in sorted(REMINDERS.view(context.store).reminders, key=lambda reminder: reminder.due):
        source = reminder.source
        if source and reminder.kind in ("note", "promise") and not reminder.fact and not reminder.is_over(context.now):
            dates[reminder.id] = Fact(
                id=reminder.id,
                kind="note",
                text=f"{context.when(reminder.due)}: {reminder.text}",
                by=source.by,
                at=source.at,
                origin="model" if reminder.kind == "promise" else "person",
                evidence=[source],
            )
    return dict(list(dates.items())[:_MOST_DATES])


def _brief_lines(context: Context) -> list[str]:
    """Returns the first lines of the brief."""
    brief = compose_brief(context.store, context.settings, context.now)
    texts = [line.text for section in brief.sections for line in section.lines][:_BRIEF_LINES]
    return [f"In the brief, and not evidence: {shorten(text, _ROOM_FOR_A_BRIEF_LINE)}" for text in texts]


def _month_before(context: Context, day: Day, without: Collection[date]) -> list[DayPassage]:
    """Returns people's notes but for some days', and each issue's opening and the maintainers' last word on it."""
    zone = context.settings.zone
    end = datetime.combine(day.date, time(), zone)
    passages = []
    for log_name in daily_log.log_names(context.store):
        written = daily_log.day_of(log_name)
        if written and day.date - _EARLIER <= written < day.date and written not in without:
            for note in daily_log.notes(context.store, log_name):
                evidence = note.as_evidence(zone)
                passages.append(DayPassage(evidence, note.words, trusted=True, room=_ROOM_FOR_AN_EARLIER_ONE))
    for issue in context.world.issues(since=end - _EARLIER):
        posts = [post for post in [issue.opened, *Exchange(issue).maintainers_posts[-1:]] if post.at < end]
        if issue.repo != LOCAL and issue.opened.trust != "bot":
            passages += [from_signal(context, post, _ROOM_FOR_AN_EARLIER_ONE) for post in posts]
    return passages


def _best_that_fit(passages: list[Passage], texts: list[str], room: int) -> list[Passage]:
    newest_first = sorted(passages, key=lambda passage: passage.date, reverse=True)
    chosen = []
    for passage in dict.fromkeys(most_related(passages, texts) + newest_first):
        room -= len(prompt_line(passage))
        if room < 0:
            break
        chosen.append(passage)
    return chosen
