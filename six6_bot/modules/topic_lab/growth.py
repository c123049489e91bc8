"""Raises and lowers a seed's maturity. Only other people raise it, and only time lowers it."""

from datetime import datetime

from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.policy.ripeness import FULL_MATURITY
from six6_bot.project.world import World
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Signal
from six6_bot.text.phrases import count, listing

_DELETED_USER = "ghost"


def update_maturity(lab: Lab, seed: Seed, new_signals: list[Signal]) -> None:
    """Waters a seed with the new signals that are about it, and lets it decay up to now.

    Each signal is applied at its own time, so the result is the same however many runs there were.
    """
    world = lab.context.world
    now = lab.context.now
    is_new = seed.growth is None
    growth = lab.growth_of(seed)
    if is_new:
        signals = _founding_signals(world, seed)
        if seed.origin is None:
            lab.add_thought(seed, f"Took in a seed at {seed.maturity}")
    else:
        signals = related_issues.link_and_collect_signals(world, seed, new_signals)

    new_water = []
    for signal in sorted(signals, key=lambda signal: (signal.at, signal.seq)):
        _decay(lab, seed, until=min(signal.at, now))
        if _counts_as_water(seed, growth.water, signal):
            item = world.item(signal.subject)
            evidence = world.cite(signal, item.title if item else "")
            new_water.append(evidence)
            growth.water.append(evidence)
            water(lab, seed, signal.at)
    _decay(lab, seed, until=now)
    if new_water:
        lab.add_thought(seed, f"Watered to {seed.maturity} by {describe_water(new_water)}", new_water)
        lab.emit_event(seed, "seed-watered")


def _founding_signals(world: World, seed: Seed) -> list[Signal]:
    """Returns the signals that a new seed starts with. Only a rule's seed has any: those of its reports."""
    if seed.origin != "rules":
        return []
    return [signal for issue in related_issues.linked_to(world, seed) for signal in issue.signals]


def _counts_as_water(seed: Seed, earlier_water: list[Evidence], signal: Signal) -> bool:
    """Says whether a signal is a person's first report, or a comment from someone new.

    So nobody counts more than twice. A maintainer's reply does not count at all.
    """
    if signal.trust == "bot" or signal.actor == _DELETED_USER:
        return False
    from_same_person = [evidence for evidence in earlier_water if evidence.by == signal.actor]
    if signal.kind == "issue":
        return not any(_is_report(evidence) for evidence in from_same_person)
    if signal.kind != "comment" or signal.by_maintainer:
        return False
    return not from_same_person and seed.maturity != FULL_MATURITY


def water(lab: Lab, seed: Seed, at: datetime) -> None:
    """Raises a seed's maturity by one step, and starts its period of grace again."""
    ideas = lab.context.settings.ideas
    growth = lab.growth_of(seed)
    watered_at = min(at, lab.context.now)
    seed.maturity = min(FULL_MATURITY, seed.maturity + ideas.water)
    growth.neglected = False
    # The reports that a seed was sown from are older than the seed. Earlier points move back, to stay in order.
    growth.course = [(min(moment, watered_at), maturity) for moment, maturity in growth.course]
    growth.course.append((watered_at, seed.maturity))
    growth.decays_at = max(growth.decays_at, watered_at + ideas.grace + ideas.decay)


def _decay(lab: Lab, seed: Seed, until: datetime) -> None:
    """Takes a point for each interval of neglect. A seed whose Issue only waits for its turn is not neglected."""
    growth = lab.growth_of(seed)
    if until < growth.decays_at or growth.queued:
        return
    interval = lab.context.settings.ideas.decay
    points_lost = (until - growth.decays_at) // interval + 1
    last_loss_at = growth.decays_at + (points_lost - 1) * interval
    seed.maturity = max(0, seed.maturity - points_lost)
    growth.course.append((last_loss_at, seed.maturity))
    growth.decays_at = last_loss_at + interval
    growth.neglected = True


def compost_if_neglected(lab: Lab, seed: Seed) -> None:
    """Gives up a seed that has decayed to the lower limit."""
    if lab.growth_of(seed).neglected and seed.maturity <= lab.context.settings.ideas.compost_at:
        seed.status = "composted"
        lab.add_thought(seed, "Composted, since nothing came to back it")
        lab.emit_event(seed, "seed-composted")


def describe_water(water: list[Evidence]) -> str:
    """Returns a phrase such as "2 reports and 1 person who commented"."""
    reports = [evidence for evidence in water if _is_report(evidence)]
    comments = [evidence for evidence in water if not _is_report(evidence)]
    parts = []
    if reports:
        parts.append(count(len(reports), "report"))
    if comments:
        parts.append(count(len(comments), "person who commented", "people who commented"))
    return listing(parts)


def _is_report(evidence: Evidence) -> bool:
    """Says whether the evidence is an issue itself, and not a comment in one."""
    return evidence.id == evidence.subject
