"""The seed file as daydream uses it, and the checks that a seed of the bot's own must pass."""

from dataclasses import dataclass
from functools import cached_property

from six6_bot.modules import Context
from six6_bot.policy.refusals import earlier_decision, is_muted, seed_about_same_matter
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Origin
from six6_bot.protocol.seeds import Seed
from six6_bot.store.files import DECISIONS, SEEDS

_MOST_CITATIONS = 8


@dataclass
class SeedStore:
    context: Context

    @cached_property
    def seeds(self) -> list[Seed]:
        return SEEDS.load(self.context.store)

    @cached_property
    def decisions(self) -> list[Decision]:
        return DECISIONS.view(self.context.store)

    def seed(self, key: str, topic: str, description: str, origin: Origin, citations: list[Evidence]) -> Seed:
        return Seed(
            id=f"seed-{key}",
            topic=topic,
            description=description,
            source="daydream",
            maturity=self.context.settings.ideas.start,
            created_at=self.context.now.isoformat(),
            origin=origin,
            citations=citations,
        )

    def is_refused(self, seed: Seed) -> bool:
        """A matter that was asked about as a question has had its Issue too."""
        finding = seed.as_finding(self.context.now)
        return is_muted(finding, self.decisions) or earlier_decision(finding, self.decisions) is not None

    def twin(self, seed: Seed) -> Seed | None:
        return seed_about_same_matter(seed.as_finding(self.context.now), self.seeds)

    def sow(self, seed: Seed) -> None:
        """The same trouble can be sown again after compost or a refusal, and then it needs another id."""
        if earlier := sum(other.id.startswith(seed.id) for other in self.seeds):
            seed.id = f"{seed.id}-{earlier + 1}"
        self.seeds.append(seed)
        SEEDS.append(self.context.store, seed)

    def merge(self, seed: Seed, into: Seed) -> None:
        """Citations water nothing."""
        cited = {item.id: item for item in [*(into.citations or []), *(seed.citations or [])]}
        into.citations = list(cited.values())[:_MOST_CITATIONS]
        SEEDS.save(self.context.store, self.seeds)
