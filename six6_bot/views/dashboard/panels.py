"""What each part of the dashboard shows, read from the files."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.subconscious import SHELVES, Change
from six6_bot.recall.passages import facts_and_notes
from six6_bot.store.disk import Store
from six6_bot.store.files import FACTS, SEEDS, SUBCONSCIOUS, USAGE, course_of
from six6_bot.views.dashboard.charts import Bars, bars, steps

_SPAN = timedelta(days=183)
_MOST_THOUGHTS, _MOST_SEEDS, _MOST_MEMORIES = 60, 100, 3000
_SPENDING_DAYS = 30


@dataclass
class Life:
    """One thought, from its first change to its last."""

    latest: Change
    points: list[tuple[datetime, float]] = field(default_factory=list)
    path: str = ""

    def strength_before(self, moment: datetime) -> float:
        place = bisect_left(self.points, moment, key=lambda point: point[0])
        return self.points[place - 1][1] if place else 0

    def weight(self, now: datetime) -> tuple[float, float]:
        """How strong it got, then how long it lasted."""
        ends = [at for at, _ in self.points[1:]] + [now]
        held = sum(strength * (end - at).total_seconds() for (at, strength), end in zip(self.points, ends, strict=True))
        return max(strength for _, strength in self.points), held


@dataclass(frozen=True)
class Mind:
    daily: Bars
    lives: list[Life]
    total: int


def subconscious(store: Store, settings: Settings, now: datetime) -> Mind:
    """Each day's strength by shelf, and the strongest thoughts."""
    lives = _lives(store, now)
    first = max(now - _SPAN, min((life.points[0][0] for life in lives), default=now)).astimezone(settings.zone).date()
    daily: dict[date, dict[str, int]] = {}
    for offset in range((now.astimezone(settings.zone).date() - first).days + 1):
        evening = datetime.combine(first + timedelta(days=offset + 1), time(), settings.zone)
        held = Counter[str]()
        for life in lives:
            held[life.latest.shelf or ""] += round(life.strength_before(evening))
        daily[first + timedelta(days=offset)] = {shelf: held[shelf] for shelf in SHELVES}
    start = datetime.combine(first, time(), settings.zone)
    shown = sorted(lives, key=lambda life: life.weight(now), reverse=True)[:_MOST_THOUGHTS]
    for life in shown:
        life.path = steps(life.points, start, start + timedelta(days=len(daily)), settings.tick.max_strength)
    return Mind(bars(daily), shown, len(lives))


def _lives(store: Store, now: datetime) -> list[Life]:
    months = [name[-13:-6] for name in store.names(course_of("*").name)]
    changes = [change for month in months if month >= f"{now - _SPAN:%Y-%m}" for change in course_of(month).load(store)]
    mind = SUBCONSCIOUS.load(store)
    changes += [Change.of(entry, shelf, now, entry.summary) for shelf in SHELVES for entry in mind.shelf(shelf)]
    lives: dict[str, Life] = {}
    for change in changes:
        if change.summary:
            lives.setdefault(change.id, Life(change)).latest = change
        if change.id in lives:
            lives[change.id].points.append((change.at, max(0, change.strength)))
    return list(lives.values())


def garden(store: Store, settings: Settings, now: datetime) -> list[tuple[Seed, str]]:
    """Each seed with the path of its maturity: the growing ones first, and the ripest of those."""
    seeds = SEEDS.load(store)[::-1]
    seeds.sort(
        key=lambda seed: (
            ("active", "planted", "composted").index(seed.status),
            -seed.maturity * (seed.status == "active"),
        )
    )
    found = []
    for seed in seeds[:_MOST_SEEDS]:
        course = (seed.growth and seed.growth.course) or [(now, seed.maturity)]
        last = course[-1][0]
        end = now if seed.status == "active" else max(last, seed.planting.at if seed.planting else last)
        margin = max((end - course[0][0]) / 8, timedelta(hours=1))
        found.append((seed, steps(course, course[0][0], end + margin, 100)))
    return found


@dataclass(frozen=True)
class Memory:
    kind: str
    text: str
    by: str
    date: str
    source: str
    id: str
    evidence: list[Evidence]


def memory(store: Store, settings: Settings) -> list[Memory]:
    """What `MEMORY.md` holds first, then the archive and what people wrote in the logs, newest first."""
    facts = {fact.id: fact for fact in FACTS.with_archived(store)}
    forgotten = {item.id for fact in facts.values() if fact.status == "forgotten" for item in fact.evidence}
    passages = [passage for passage in facts_and_notes(store, settings.zone) if passage.id not in forgotten]
    passages.sort(key=lambda passage: (passage.source.startswith("MEMORY.md"), passage.date), reverse=True)
    found = []
    for passage in passages[:_MOST_MEMORIES]:
        fact = facts.get(passage.id)
        kind: str = "log" if passage.kind == "note" else "by hand"
        if fact:
            kind = fact.kind if fact.status == "held" else fact.status
        by, key, evidence = (fact.by, fact.id, fact.evidence) if fact else ("", "", [])
        found.append(Memory(kind, passage.text[:1000], by, passage.date, passage.source, key, evidence))
    return found


def spending(store: Store, settings: Settings, now: datetime) -> Bars:
    today = now.astimezone(settings.zone).date()
    days = {today - timedelta(days=back): {"input": 0, "output": 0} for back in range(_SPENDING_DAYS)}
    months = {f"{day:%Y-%m}" for day in days}
    for line in (line for file in (USAGE, *map(USAGE.archive, months)) for line in file.load(store)):
        if spent := days.get(line.at.astimezone(settings.zone).date()):
            spent["input"] += line.input_tokens
            spent["output"] += line.output_tokens
    return bars(days)
