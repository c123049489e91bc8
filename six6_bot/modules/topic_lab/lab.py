"""Topic-lab's working set: the seeds, and the thoughts and events that tending them produces."""

from dataclasses import dataclass, field

from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Growth, Seed
from six6_bot.store.files import INBOX, SEEDS


@dataclass
class Lab:
    context: Context
    seeds: list[Seed]
    thoughts: list[Thought] = field(default_factory=list)

    def living(self) -> list[Seed]:
        return [seed for seed in self.seeds if seed.status == "active"]

    def growth(self, seed: Seed) -> Growth:
        """Neglect counts from when a seed is first seen, so that seeds brought from elsewhere get their grace too."""
        if seed.growth is None:
            now, ideas = self.context.now, self.context.settings.ideas
            # Files from elsewhere repeat their ids, and use an old one again.
            taken, base = {other.id for other in self.seeds if other.growth or other.planting}, seed.id
            seed.id = next(
                name for name in (base, *(f"{base}-{n}" for n in range(2, len(taken) + 3))) if name not in taken
            )
            key = digest("plant", seed.id, "" if seed.origin else seed.topic)
            seed.growth = Growth(since=now, key=key, decays_at=now + ideas.grace + ideas.decay)
            seed.growth.course = [(now, seed.maturity)]
        return seed.growth

    def is_ripe(self, seed: Seed) -> bool:
        return seed.maturity > self.context.settings.ideas.plant_above

    def think(self, seed: Seed, text: str, evidence: list[Evidence] | None = None) -> None:
        self.thoughts.append(Thought(f"{text}: {seed.topic}", evidence or [], seed.origin, seed.id))

    def emit(self, seed: Seed, event: str, reason: str = "", cause: Evidence | None = None) -> None:
        seed.last_event = event
        task = Task(type="topic-lab-event", ts=int(self.context.now.timestamp()), source="topic-lab", event=event)
        task.seed_id, task.topic, task.status = seed.id, seed.topic, seed.status
        task.reason, task.cause = reason or None, cause
        INBOX.append(self.context.store, task)

    def save(self) -> None:
        SEEDS.save(self.context.store, self.seeds)
