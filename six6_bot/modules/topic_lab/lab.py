"""Topic-lab's working state during one run."""

from dataclasses import dataclass, field

from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Growth, Seed
from six6_bot.store.files import INBOX


@dataclass
class Lab:
    """The seeds, and the thoughts that this run has had about them."""

    context: Context
    seeds: list[Seed]
    thoughts: list[Thought] = field(default_factory=list)

    def active_seeds(self) -> list[Seed]:
        """Returns the seeds that are neither planted as an Issue nor composted, which is given up."""
        return [seed for seed in self.seeds if seed.status == "active"]

    def growth_of(self, seed: Seed) -> Growth:
        """Returns the record of a seed's growth, and starts one for a seed that is seen for the first time.

        The time until it begins to decay counts from that moment, so that an imported seed does not decay at once.
        """
        if seed.growth is None:
            now = self.context.now
            ideas = self.context.settings.ideas
            seed.id = self._unused_id(seed.id)
            # A seed with no origin came from elsewhere, and its id alone may not tell it from an older one.
            write_id = digest("plant", seed.id, "" if seed.origin else seed.topic)
            seed.growth = Growth(since=now, key=write_id, decays_at=now + ideas.grace + ideas.decay)
            seed.growth.course = [(now, seed.maturity)]
        return seed.growth

    def _unused_id(self, wanted_id: str) -> str:
        """Returns the id, with a number added if it is in use. Files from elsewhere repeat and reuse their ids."""
        used_ids = {seed.id for seed in self.seeds if seed.growth or seed.planting}
        candidate = wanted_id
        number = 1
        while candidate in used_ids:
            number += 1
            candidate = f"{wanted_id}-{number}"
        return candidate

    def is_ripe(self, seed: Seed) -> bool:
        """Says whether a seed is mature enough for an Issue."""
        return seed.maturity > self.context.settings.ideas.plant_above

    def add_thought(self, seed: Seed, text: str, evidence: list[Evidence] | None = None) -> None:
        """Adds a thought about a seed, with the seed's topic after the text."""
        self.thoughts.append(Thought(f"{text}: {seed.topic}", evidence or [], origin=seed.origin, id=seed.id))

    def emit_event(self, seed: Seed, event: str, reason: str = "", cause: Evidence | None = None) -> None:
        """Tells the other modules, through the inbox, what has happened to a seed."""
        seed.last_event = event
        task = Task(type="topic-lab-event", ts=int(self.context.now.timestamp()), source="topic-lab", event=event)
        task.seed_id = seed.id
        task.topic = seed.topic
        task.status = seed.status
        task.reason = reason or None
        task.cause = cause
        INBOX.append(self.context.store, task)
