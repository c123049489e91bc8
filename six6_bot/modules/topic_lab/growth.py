"""Raises and lowers a seed's maturity. Only evidence from outside raises it, and only time lowers it.

In Neovim's history, reports of one trouble came up to 69 days apart. The defaults let a seed of three reports last 90
days. The reports that a model cites bring a seed to 80 at most, so that planting needs later evidence.
"""

from datetime import datetime

from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import NOTE
from six6_bot.rules.policy.ripeness import FULL_MATURITY, describe_water, is_report
from six6_bot.threads.event import GHOST, Event, News, in_order_of_time
from six6_bot.threads.posts.speech import Act


def update_maturity(lab: Lab, seed: Seed, new_signals: list[News]) -> None:
    """Waters a seed with the new signals in the threads that are about it, and lets it decay up to now."""
    world = lab.context.world
    if seed.growth is not None:
        signals = related_issues.link_and_collect_signals(world, seed, new_signals)
        water_with(lab, seed, signals + _others_affected(seed, new_signals))
        return
    lab.growth_of(seed)
    if seed.origin is None:
        lab.add_thought(seed, f"Took in a seed at {seed.maturity}")
    if seed.origin == "model":
        _water_with_citations(lab, seed)
    founding = related_issues.linked_to(world, seed) if seed.origin == "rules" else []
    water_with(lab, seed, [signal for issue in founding for signal in issue.events])


def water_with(lab: Lab, seed: Seed, signals: list[News]) -> None:
    """Waters a seed with those of the signals that count, and lets it decay up to now.

    Each signal is applied at its own time, so the result is the same however many runs there were.
    """
    world = lab.context.world
    now = lab.context.now
    new_water = []
    for signal in sorted(signals, key=in_order_of_time):
        _decay(lab, seed, until=min(signal.at, now))
        if counts_as_water(lab, seed, signal):
            item = world.thread(signal.subject)
            evidence = world.cite(signal, item.title if item else "")
            new_water.append(evidence)
            lab.growth_of(seed).water.append(evidence)
            water(lab, seed, signal.at)
    _decay(lab, seed, until=now)
    if new_water:
        lab.add_thought(seed, f"Watered to {seed.maturity} by {describe_water(new_water)}", new_water)
        lab.emit_event(seed, "seed-watered")


def _water_with_citations(lab: Lab, seed: Seed) -> None:
    """Counts each person whom a model's seed cites, but never so far that it is ripe without later evidence."""
    context = lab.context
    growth = lab.growth_of(seed)
    voices: dict[object, Evidence] = {}
    for citation in seed.citations or []:
        signal = context.world.find(citation.id)
        if citation.is_note:
            voices.setdefault(lab.context.day_of(citation.at), citation)
        elif isinstance(signal, Event) and _is_a_persons(lab, signal):
            voices.setdefault(signal.actor, citation)
    growth.water += voices.values()
    ideas = context.settings.ideas
    seed.maturity = max(seed.maturity, min(ideas.plant_above, seed.maturity + ideas.water * len(voices)))
    growth.course = [(context.now, seed.maturity)]


def _others_affected(seed: Seed, new_signals: list[News]) -> list[News]:
    """Returns the comments that say "the same here" under a report which shows one of the seed's symptoms."""
    subjects = {evidence.subject for evidence in seed.evidence if is_report(evidence)}
    comments = [news for news in new_signals if isinstance(news, Event) and news.kind == "comment"]
    return [each for each in comments if each.subject in subjects and not each.background and each.does(Act.CONFIRMS)]


def counts_as_water(lab: Lab, seed: Seed, signal: News) -> bool:
    """Says whether a signal is a person's first report, a comment from someone new, or a day's first note.

    So nobody but the owner counts more than twice. A maintainer's reply does not count at all.
    """
    earlier_water = lab.growth_of(seed).water
    if signal.kind == NOTE:
        days = {lab.context.day_of(evidence.at) for evidence in earlier_water if evidence.is_note}
        return lab.context.day_of(signal.at) not in days
    if not _is_a_persons(lab, signal):
        return False
    from_same_person = [evidence for evidence in earlier_water if evidence.by == signal.actor]
    if signal.kind in ("issue", "discussion"):
        return not any(is_report(evidence) for evidence in from_same_person)
    if signal.kind != "comment" or signal.by_maintainer:
        return False
    return not from_same_person and seed.maturity != FULL_MATURITY


def _is_a_persons(lab: Lab, signal: News) -> bool:
    return not lab.context.world.people.is_by_bot(signal) and signal.actor != GHOST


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
