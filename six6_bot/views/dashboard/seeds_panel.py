"""The dashboard's panel on the seeds: the true state of each, and what it still needs."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.outbox import Receipt
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Ideas, Settings
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision
from six6_bot.rules.policy.ripeness import FULL_MATURITY
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, SEEDS
from six6_bot.views.brief_lines import LineWriter
from six6_bot.views.dashboard.charts import ChartPoint, step_path
from six6_bot.views.dashboard.pulls import pulls_opened

_MOST_SEEDS = 500
_STATUS_ORDER = ("active", "planted", "composted")
_SHORTEST_MARGIN = timedelta(hours=1)


@dataclass(frozen=True)
class SeedCard:
    """A seed, the word on its badge, and the SVG path of its maturity over time."""

    seed: Seed
    state: str
    path: str
    needs: str
    """A sentence on who must still ask for it. Only a seed that more people would help has one."""
    composted_at: datetime | None
    """When it is given up if nothing waters it."""
    pull: Receipt | None
    """The draft pull request that its Issue has led to."""


@dataclass(frozen=True)
class SeedsPanel:
    """`total` counts all seeds, even if there are more than the page holds."""

    cards: list[SeedCard]
    total: int


def seeds_panel(store: Store, settings: Settings, now: datetime) -> SeedsPanel:
    """Returns the active seeds, ripest first, then the planted and the composted ones, newest first."""
    newest_first = reversed(SEEDS.with_archived(store))
    seeds = sorted(newest_first, key=_display_order)
    decisions = DECISIONS.view(store)
    writer = LineWriter.of(store, settings, now, gives_ages=False)
    pulls = pulls_opened(store, {seed.id: [seed.growth.change] for seed in seeds if seed.growth and seed.growth.change})
    cards = []
    for seed in seeds[:_MOST_SEEDS]:
        state = _state_of(seed, decisions, settings.ideas, now)
        needs_people = state in ("growing", "fading")
        card = SeedCard(
            seed=seed,
            state=state,
            path=_maturity_path(seed, now),
            needs=writer.what_seed_needs(seed, seed.as_finding(now)) if needs_people else "",
            composted_at=_composted_at(seed, settings.ideas),
            pull=pulls.get(seed.id),
        )
        cards.append(card)
    return SeedsPanel(cards, total=len(seeds))


def _display_order(seed: Seed) -> tuple[int, int]:
    ripest_first = -seed.maturity if seed.status == "active" else 0
    return _STATUS_ORDER.index(seed.status), ripest_first


def _state_of(seed: Seed, decisions: list[Decision], ideas: Ideas, now: datetime) -> str:
    """Returns what became of a seed's Issue, or else what stands between the seed and an Issue."""
    growth = seed.growth
    if seed.planting and seed.planting.fate:
        return seed.planting.fate
    if seed.status != "active":
        return seed.status
    if growth and growth.queued:
        return "ripe"
    if growth and growth.held and not growth.lacks_support:
        return "held"
    finding = seed.as_finding(now)
    if is_muted(finding, decisions):
        return "muted"
    if not seed.by_hand and earlier_decision(finding, decisions):
        return "asked"
    if growth is None:
        return "ripe" if seed.maturity > ideas.plant_above else "growing"
    return "fading" if growth.neglected or growth.decays_at <= now else "growing"


def _composted_at(seed: Seed, ideas: Ideas) -> datetime | None:
    if seed.growth is None:
        return None
    points_to_lose = max(1, seed.maturity - ideas.compost_at)
    return seed.growth.decays_at + (points_to_lose - 1) * ideas.decay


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
    return step_path(points, start=start, end=end + margin, highest=FULL_MATURITY)
