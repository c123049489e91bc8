"""How a seed gains and loses maturity. Only other people water it, and only time takes from it."""

from datetime import datetime

from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.project.troubles import TROUBLE_SPAN, troubles
from six6_bot.project.world import TrackerItem, World
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Signal
from six6_bot.text.phrases import count, listing
from six6_bot.text.wording import key_terms, rewords

_FULL = 100
_OPENING_WORDS = 400


def tend(lab: Lab, seed: Seed, new: list[Signal]) -> None:
    """Each piece is taken at its own time, so the result is the same however many runs there were."""
    world, is_new = lab.context.world, seed.growth is None
    growth = lab.growth(seed)
    if is_new and seed.origin is None:
        lab.think(seed, f"Took in a seed at {seed.maturity}")
    found = _signals_for(world, seed, [] if is_new else new)
    if is_new and seed.origin == "rules":
        found = [signal for item in members(world, seed) for signal in item.signals]
    water = []
    for signal in sorted(found, key=lambda signal: (signal.at, signal.seq)):
        _decay(lab, seed, min(signal.at, lab.context.now))
        if _is_independent(seed, signal):
            item = world.item(signal.subject)
            water.append(world.cite(signal, item.title if item else ""))
            growth.water.append(water[-1])
            add_water(lab, seed, signal.at)
    _decay(lab, seed, lab.context.now)
    if water:
        lab.think(seed, f"Watered to {seed.maturity} by {tally(water)}", water)
        lab.emit(seed, "seed-watered")


def add_water(lab: Lab, seed: Seed, at: datetime) -> None:
    ideas, growth = lab.context.settings.ideas, lab.growth(seed)
    seed.maturity, growth.neglected = min(_FULL, seed.maturity + ideas.water), False
    when = min(at, lab.context.now)
    # The reports that a seed was sown from are older than the seed.
    growth.course = [*((min(then, when), maturity) for then, maturity in growth.course), (when, seed.maturity)]
    growth.decays_at = max(growth.decays_at, when + ideas.grace + ideas.decay)


def _decay(lab: Lab, seed: Seed, until: datetime) -> None:
    """A seed that only waits for its turn is not neglected."""
    growth, pace = lab.growth(seed), lab.context.settings.ideas.decay
    if until >= growth.decays_at and not growth.queued:
        steps = (until - growth.decays_at) // pace + 1
        seed.maturity = max(0, seed.maturity - steps)
        growth.course.append((growth.decays_at + (steps - 1) * pace, seed.maturity))
        growth.decays_at, growth.neglected = growth.decays_at + steps * pace, True


def compost_if_spent(lab: Lab, seed: Seed) -> None:
    if lab.growth(seed).neglected and seed.maturity <= lab.context.settings.ideas.compost_at:
        seed.status = "composted"
        lab.think(seed, "Composted, since nothing came to back it")
        lab.emit(seed, "seed-composted")


def members(world: World, seed: Seed) -> list[TrackerItem]:
    """The issues that are about the seed, oldest first."""
    items = [item for subject in seed.threads or [] if (item := world.item(subject)) and item.is_issue]
    return sorted(items, key=lambda item: item.opened.at)


def _signals_for(world: World, seed: Seed, new: list[Signal]) -> list[Signal]:
    """Adds the threads that turn out to be about the seed, and gives what was said in its threads."""
    said = [
        signal for signal in new if not signal.background and signal.kind in ("issue", "comment", "edited", "closed")
    ]
    found = []
    for subject in list(dict.fromkeys(signal.subject for signal in said))[:REPORTS_WEIGHED]:
        item = world.item(subject)
        if item is None or not item.is_issue:
            continue
        if subject in (seed.threads or []):
            found += [signal for signal in said if signal.subject == subject]
            continue
        for joining in _joining(world, seed, item):
            seed.threads = [*(seed.threads or []), joining.subject]
            # A seed from a dream or a person has yet to show that anyone wants it, so the past does not count.
            found += [signal for signal in joining.signals if seed.origin == "rules" or signal in said]
    return found


def _joining(world: World, seed: Seed, item: TrackerItem) -> list[TrackerItem]:
    """A new report of a trouble can tie earlier ones to it as well."""
    known = members(world, seed)
    for trouble in troubles(world, [item], TROUBLE_SPAN, 2) if seed.origin == "rules" else []:
        if sum(other in known for other in trouble) >= 2:
            return [other for other in trouble if other not in known]
    is_about = world.original_of(item) in known or (seed.origin != "rules" and _asks_for(seed, item))
    return [item] * is_about


def _asks_for(seed: Seed, item: TrackerItem) -> bool:
    topic, title = key_terms(seed.topic), key_terms(item.title)
    in_text = topic & (title | key_terms(item.opened.excerpt[:_OPENING_WORDS]))
    return (rewords(seed.topic, item.title) and 2 * len(in_text) >= len(topic)) or (
        len(in_text) >= max(3, 0.75 * len(topic)) and bool(topic & title)
    )


def _is_independent(seed: Seed, signal: Signal) -> bool:
    """A new person, or a person's first thread. Nobody gives more than two pieces, and a maintainer's reply none."""
    theirs = [piece for piece in (seed.growth.water if seed.growth else []) if piece.by == signal.actor]
    if signal.trust == "bot" or signal.actor == "ghost":
        return False
    if signal.kind == "issue":
        return not any(is_thread(piece) for piece in theirs)
    return signal.kind == "comment" and not (signal.by_maintainer or theirs or seed.maturity == _FULL)


def is_thread(piece: Evidence) -> bool:
    return piece.id == piece.subject


def tally(water: list[Evidence]) -> str:
    threads = sum(map(is_thread, water))
    voices = count(len(water) - threads, "person who commented", "people who commented")
    return listing([count(threads, "report")] * bool(threads) + [voices] * (len(water) > threads))
