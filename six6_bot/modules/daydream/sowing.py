"""Makes and stores a seed, and has the checks that all seeds but a maintainer's must pass."""

from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Origin, Thought
from six6_bot.protocol.seeds import Idea, Seed
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision, seed_about_same_matter
from six6_bot.rules.policy.repeats import was_thought_before
from six6_bot.store.files import DECISIONS, SEEDS
from six6_bot.text.wording import key_terms

_MOST_SEEDS_OF_MODELS = 40
_FEWEST_TOPIC_TERMS = 2


def new_seed(context: Context, idea: Idea, origin: Origin, source: str, id_from: list[str]) -> Seed:
    """Returns a seed at the starting maturity. Its id depends only on what it came from, which `id_from` names."""
    return Seed(
        id=f"seed-{digest(*id_from, length=8)}",
        topic=idea.topic,
        description=idea.description,
        source=source,
        maturity=context.settings.ideas.start,
        created_at=context.now.isoformat(),
        origin=origin,
        citations=idea.citations,
        symptoms=idea.symptoms or None,
        first_step=idea.first_step or None,
    )


def sow(context: Context, seed: Seed) -> Thought:
    """Stores a seed. A trouble can be sown again after it was composted or refused, so an id in use gets a number."""
    namesakes = [other for other in SEEDS.view(context.store) if other.id.startswith(seed.id)]
    if namesakes:
        seed.id = f"{seed.id}-{len(namesakes) + 1}"
    is_a_thought = seed.origin in ("rules", "model") and not was_thought_before(context.store, seed.evidence)
    SEEDS.append(context.store, seed)
    if is_a_thought:
        text = f"This idea looks worth doing: {seed.topic}"
        return Thought(text, seed.evidence, seed.origin, seed.id, reason=seed.description)
    return Thought(f"Sown: {seed.topic}", seed.evidence, seed.origin, seed.id)


def why_not_new(context: Context, seed: Seed) -> str:
    """Returns why the seed would repeat a decision or another seed, or an empty string."""
    finding = seed.as_finding(context.now)
    decisions = DECISIONS.view(context.store)
    if is_muted(finding, decisions) or earlier_decision(finding, decisions):
        return "the idea was refused or muted before"
    if similar := seed_about_same_matter(finding, SEEDS.view(context.store)):
        return f"the idea is known already, as {similar.id}"
    return ""


def sow_for_model(context: Context, idea: Idea, source: str) -> Thought:
    """Sows a model's idea, unless it is vague, is not new, or finds no room."""
    seed = new_seed(context, idea, "model", source, id_from=sorted(citation.id for citation in idea.citations))
    if len(key_terms(idea.topic)) < _FEWEST_TOPIC_TERMS:
        obstacle = "the idea is too vague"
    elif not has_room_for_models(context):
        obstacle = f"{_MOST_SEEDS_OF_MODELS} ideas of a model's are growing already"
    else:
        obstacle = why_not_new(context, seed)
    return Thought.dropped(obstacle, idea.topic, idea.citations) if obstacle else sow(context, seed)


def has_room_for_models(context: Context) -> bool:
    """Says whether few enough of the models' seeds are still growing."""
    active = [seed for seed in SEEDS.view(context.store) if seed.status == "active" and seed.origin == "model"]
    return len(active) < _MOST_SEEDS_OF_MODELS
