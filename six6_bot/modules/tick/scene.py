"""What a rule is given: the world, the settings, and a clock that remembers when to look again."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.project.world import TrackerItem, World
from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.settings import Settings
from six6_bot.text import phrases
from six6_bot.text.excerpt import shorten


@dataclass
class Scene:
    world: World
    settings: Settings
    decisions: list[Decision]
    feedback: FeedbackWeights
    _now: datetime
    wake_at: datetime | None = None

    def reached(self, moment: datetime) -> bool:
        """For a moment that would change a finding. The tick wakes then, even without a new signal."""
        self.wake(moment)
        return moment <= self._now

    def within(self, at: datetime, length: timedelta) -> bool:
        return not self.reached(at + length)

    def wake(self, moment: datetime) -> None:
        if moment > self._now:
            self.wake_at = min(moment, self.wake_at or moment)

    def ago(self, length: timedelta) -> datetime:
        """Most of what leaves a window changes nothing, so a rule that uses this says itself when its finding ends."""
        return self._now - length + timedelta.resolution

    def recent_issues(self, length: timedelta) -> list[TrackerItem]:
        return self.world.issues(self.ago(length))

    def day(self, at: datetime) -> str:
        return phrases.day(at.astimezone(self.settings.zone))

    def where(self, repo: str) -> str:
        return "" if repo == self.world.project else f" in {repo}"

    def name(self, item: TrackerItem) -> str:
        return self.world.label(item.opened)

    def names(self, items: list[TrackerItem], most: int = 5) -> str:
        more = [f"{len(items) - most} more"] if len(items) > most else []
        return phrases.listing([*map(self.name, items[:most]), *more])


RuleFunction = Callable[[Scene], Iterator[Finding]]


def fair_share(items: list[TrackerItem]) -> list[TrackerItem]:
    """As many as a tick weighs, in the order given. Everyone's first comes before anyone's second."""
    filed = Counter[str]()
    turn = {item: filed.update([item.opened.actor]) or filed[item.opened.actor] for item in items}
    chosen = set(sorted(items, key=turn.__getitem__)[:REPORTS_WEIGHED])
    return [item for item in items if item in chosen]


def finding_id(rule: str, anchor: str) -> str:
    return f"{rule}-{digest(anchor, length=8)}"


def title_of(item: TrackerItem) -> str:
    return shorten(item.title, 100)
