"""Reads what the dashboard shows of the seeds, the memory and the spending."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import Fact
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.recall.passages import Passage, facts_and_notes
from six6_bot.store.disk import Store
from six6_bot.store.files import FACTS, SEEDS, USAGE
from six6_bot.views.dashboard.charts import BarChart, ChartPoint, bar_chart, step_path

_MOST_SEEDS = 100
_STATUS_ORDER = ("active", "planted", "composted")
_FULL_MATURITY = 100
_SHORTEST_MARGIN = timedelta(hours=1)
_MOST_MEMORIES = 3000
_LONGEST_MEMORY = 1000
_SPENDING_DAYS = 30


@dataclass(frozen=True)
class SeedCard:
    """A seed, the word on its badge, and the SVG path of its maturity over time."""

    seed: Seed
    state: str
    path: str


def seed_cards(store: Store, now: datetime) -> list[SeedCard]:
    """Returns the active seeds, ripest first, then the planted and the composted ones, newest first."""
    newest_first = reversed(SEEDS.load(store))
    seeds = sorted(newest_first, key=_display_order)[:_MOST_SEEDS]
    return [SeedCard(seed=seed, state=_state_of(seed), path=_maturity_path(seed, now)) for seed in seeds]


def _display_order(seed: Seed) -> tuple[int, int]:
    ripest_first = -seed.maturity if seed.status == "active" else 0
    return _STATUS_ORDER.index(seed.status), ripest_first


def _state_of(seed: Seed) -> str:
    """Returns what became of a seed's Issue, or else how far the seed has come."""
    if seed.planting and seed.planting.fate:
        return seed.planting.fate
    if seed.status != "active":
        return seed.status
    if seed.growth and seed.growth.held:
        return "held"
    return "growing"


def _maturity_path(seed: Seed, now: datetime) -> str:
    """Draws a seed's maturity up to now, or up to when it stopped growing."""
    if seed.growth and seed.growth.course:
        points = [ChartPoint(at, maturity) for at, maturity in seed.growth.course]
    else:
        points = [ChartPoint(now, seed.maturity)]
    start = points[0].at
    if seed.status == "active":
        end = now
    elif seed.planting:
        end = max(points[-1].at, seed.planting.at)
    else:
        end = points[-1].at
    # The chart runs on for an eighth of its length, so that the last value has a width.
    margin = max((end - start) / 8, _SHORTEST_MARGIN)
    return step_path(points, start=start, end=end + margin, highest=_FULL_MATURITY)


@dataclass(frozen=True)
class MemoryRow:
    """A fact, or something that a person wrote. Only a fact has `by`, `id` and `evidence`."""

    kind: str
    text: str
    date: str
    source: str
    by: str
    id: str
    evidence: list[Evidence]


def memory_rows(store: Store, settings: Settings) -> list[MemoryRow]:
    """Returns what `MEMORY.md` holds, then the archive and what people wrote in the logs, each newest first."""
    facts = {fact.id: fact for fact in FACTS.with_archived(store)}
    forgotten_ids: set[str] = set()
    for fact in facts.values():
        if fact.status == "forgotten":
            forgotten_ids.update(citation.id for citation in fact.evidence)
    passages = [passage for passage in facts_and_notes(store, settings.zone) if passage.id not in forgotten_ids]
    passages.sort(key=lambda passage: (passage.source.startswith("MEMORY.md"), passage.date), reverse=True)
    return [_memory_row(passage, facts.get(passage.id)) for passage in passages[:_MOST_MEMORIES]]


def _memory_row(passage: Passage, fact: Fact | None) -> MemoryRow:
    return MemoryRow(
        kind=_kind_of(passage, fact),
        text=passage.text[:_LONGEST_MEMORY],
        date=passage.date,
        source=passage.source,
        by=fact.by if fact else "",
        id=fact.id if fact else "",
        evidence=fact.evidence if fact else [],
    )


def _kind_of(passage: Passage, fact: Fact | None) -> str:
    """Returns the word on a memory's badge."""
    if fact is None:
        return "log" if passage.kind == "note" else "by hand"
    return fact.kind if fact.status == "held" else fact.status


def spending_chart(store: Store, settings: Settings, now: datetime) -> BarChart:
    """Returns a chart of the tokens that went in and out on each recent day."""
    today = now.astimezone(settings.zone).date()
    days = [today - timedelta(days=days_ago) for days_ago in range(_SPENDING_DAYS)]
    tokens_by_day = {day: {"input": 0, "output": 0} for day in days}
    months = {f"{day:%Y-%m}" for day in days}
    archives = [USAGE.archive(month) for month in months]
    for ledger in [USAGE, *archives]:
        for call in ledger.load(store):
            day = call.at.astimezone(settings.zone).date()
            if day in tokens_by_day:
                tokens_by_day[day]["input"] += call.input_tokens
                tokens_by_day[day]["output"] += call.output_tokens
    return bar_chart(tokens_by_day)
