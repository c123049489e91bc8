"""The seed file as daydream uses it, and the checks that the bot's own seeds must pass."""

from dataclasses import dataclass
from functools import cached_property

from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Origin
from six6_bot.protocol.seeds import Seed
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision, seed_about_same_matter
from six6_bot.store.files import DECISIONS, SEEDS
from six6_bot.text.phrases import sentence

_MOST_CITATIONS = 8
_MOST_SYMPTOMS = 6


def seed_id(*parts: object) -> str:
    """Returns an id that depends only on what the seed came from."""
    return f"seed-{digest(*parts, length=8)}"


@dataclass
class SeedStore:
    """The seeds and the decisions during one run. Each file is read only when it is first needed."""

    context: Context

    @cached_property
    def seeds(self) -> list[Seed]:
        """Returns all seeds, including those sown in this run."""
        return SEEDS.load(self.context.store)

    @cached_property
    def decisions(self) -> list[Decision]:
        """Returns the decisions, for reading only."""
        return DECISIONS.view(self.context.store)

    def new_seed(self, *, id: str, topic: str, description: str, origin: Origin, citations: list[Evidence]) -> Seed:
        """Returns a seed at the starting maturity. It is not stored until it is passed to `sow`."""
        return Seed(
            id=id,
            topic=topic,
            description=description,
            source="daydream",
            maturity=self.context.settings.ideas.start,
            created_at=self.context.now.isoformat(),
            origin=origin,
            citations=citations,
        )

    def is_refused(self, seed: Seed) -> bool:
        """Says whether the seed's subject is muted, was refused, or has had an Issue as a question."""
        finding = seed.as_finding(self.context.now)
        return is_muted(finding, self.decisions) or earlier_decision(finding, self.decisions) is not None

    def similar_seed(self, seed: Seed) -> Seed | None:
        """Returns a stored seed that is about the same thing, if there is one."""
        return seed_about_same_matter(seed.as_finding(self.context.now), self.seeds)

    def sow(self, seed: Seed) -> None:
        """Stores a new seed.

        The same trouble can be sown again after it was composted or refused, so an id that is in use gets a number.
        """
        namesakes = [other for other in self.seeds if other.id.startswith(seed.id)]
        if namesakes:
            seed.id = f"{seed.id}-{len(namesakes) + 1}"
        self.seeds.append(seed)
        SEEDS.append(self.context.store, seed)

    def add_to_description(self, seed: Seed, words: str) -> None:
        """Keeps a maintainer's words with a stored seed, unless it has them already."""
        if words.lower().rstrip(".") not in f"{seed.topic} {seed.description}".lower():
            seed.description = f"{sentence(seed.description or seed.topic)} {words}"
            SEEDS.save(self.context.store, self.seeds)

    def merge(self, seed: Seed, *, into: Seed) -> None:
        """Adds a seed's citations and symptoms to a stored seed. They do not raise its maturity."""
        symptoms = dict.fromkeys([*(into.symptoms or []), *(seed.symptoms or [])])
        into.symptoms = list(symptoms)[:_MOST_SYMPTOMS] or None
        citations = [*(into.citations or []), *(seed.citations or [])]
        by_id = {citation.id: citation for citation in citations}
        into.citations = list(by_id.values())[:_MOST_CITATIONS]
        SEEDS.save(self.context.store, self.seeds)
