"""Opens one Issue for a ripe seed, unless it would say again what is open, asked or refused."""

import re

from six6_bot.modules.topic_lab.growth import members
from six6_bot.modules.topic_lab.issue import issue_for
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.policy.feedback import feedback_kind
from six6_bot.policy.refusals import earlier_decision, is_muted, seed_about_same_matter
from six6_bot.project.troubles import alike
from six6_bot.project.world import TrackerItem, World
from six6_bot.protocol.base import time_of
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.seeds import Planting, Seed
from six6_bot.protocol.signals import item_subject
from six6_bot.store.files import DECISIONS
from six6_bot.text.wording import rewords


def adopt(lab: Lab, seed: Seed) -> None:
    """A seed that another program planted here has a fate to follow too."""
    home = lab.context.access.home
    found = re.search(rf"(?i)/{re.escape(home)}/issues/(\d+)$", seed.planted_issue_url or "")
    if found and seed.status == "planted" and seed.planting is None:
        seed.planting = Planting(repo=home, number=int(found[1]), at=time_of(seed.created_at) or lab.context.now)


def take_receipts(lab: Lab) -> None:
    queued = [seed for seed in lab.seeds if seed.growth and seed.growth.queued]
    outbox = {write.id: write for write in lab.context.outbox.writes()} if queued else {}
    for seed in queued:
        write, growth = outbox.get(lab.growth(seed).key), lab.growth(seed)
        if write and write.receipt:
            growth.queued, seed.status, seed.planted_issue_url = False, "planted", write.receipt.url
            seed.planting = Planting(repo=write.action.repo, number=write.receipt.number, at=write.receipt.at)
            lab.think(seed, f"Planted as Issue {write.receipt.number}", seed.evidence)
            lab.emit(seed, "seed-planted")
        elif write and write.status == "pending" and not (seed.status == "active" and lab.is_ripe(seed)):
            _unqueue(lab, seed)
            lab.think(seed, "Changed by hand, so it is not planted")


def consider(lab: Lab, seed: Seed) -> None:
    store, now, growth = lab.context.store, lab.context.now, lab.growth(seed)
    if not lab.is_ripe(seed):
        growth.held = ""
        return
    outbox, decisions, key = lab.context.outbox, DECISIONS.view(store), lab.growth(seed).key
    write = outbox.get(key)
    if write and write.status in ("claimed", "done"):
        growth.queued = True
        return
    why = f"GitHub refused its Issue: {write.error}" if write and write.settled else _obstacle(lab, seed, decisions)
    if why:
        if why != growth.held:
            lab.think(seed, f"Ripe, but not planted, because {why}")
        growth.held = why
        _unqueue(lab, seed)
        return
    action = issue_for(lab, seed, decisions)
    if write:
        outbox.update(write.model_copy(update={"action": action}))
    else:
        first = min([growth.since, time_of(seed.created_at) or now, *(item.at for item in seed.evidence)])
        outbox.add(Write(id=key, action=action, queued_at=now, cause_at=first, attention="ordinary", seed=seed.id))
        lab.think(seed, f"Ripe at {seed.maturity}", seed.evidence)
    growth.held, growth.queued = "", True


def _unqueue(lab: Lab, seed: Seed) -> None:
    growth = lab.growth(seed)
    write = lab.context.outbox.get(growth.key)
    if write and write.status == "pending":
        lab.context.outbox.remove(write.id)
    if growth.queued:
        growth.decays_at = max(growth.decays_at, lab.context.now + lab.context.settings.ideas.decay)
    growth.queued = False


def _obstacle(lab: Lab, seed: Seed, decisions: list[Decision]) -> str:
    context, growth = lab.context, lab.growth(seed)
    finding = seed.as_finding(context.now)
    if is_muted(finding, decisions):
        return "it is muted"
    if seed.by_hand:
        return ""
    if finding.repo in context.unwatched_repos():
        return f"{finding.repo} is no longer watched"
    if earlier := earlier_decision(finding, decisions):
        return "it was refused" if earlier.status == "rejected" else "it has been put as a question"
    ahead = [other for other in lab.seeds if other.status == "planted" or (other.growth and other.growth.queued)]
    if twin := seed_about_same_matter(finding, [other for other in ahead if other is not seed]):
        return f"{twin.id} covers it"
    if not growth.by_hand and len({piece.by for piece in growth.water}) < context.settings.rules.recurring_people:
        return "too few people are behind it"
    margin, ideas = context.feedback().margin(feedback_kind(finding)), context.settings.ideas
    if not growth.by_hand and seed.maturity + margin * ideas.water <= ideas.plant_above:
        return "ideas of its kind have not been welcome, so it needs more behind it"
    covering = _open_request(context.world, seed)
    return f"{context.world.label(covering.opened)} is open and covers it" if covering else ""


def _open_request(world: World, seed: Seed) -> TrackerItem | None:
    """One of its own threads, one that is like them, one that maintainers send people to, or one that says the same."""
    own = members(world, seed)
    alike_them = [match.item for item in own for match in world.related(item) if alike(world, item, match.item)]
    pointed_to = [
        other
        for item in own
        for subject in {item_subject(c.repo, number) for c in item.comments if c.by_maintainer for number in c.refs}
        if (other := world.item(subject)) and other.is_issue
    ]
    originals = [original for item in own if (original := world.original_of(item))]
    twice = [item for item in [*alike_them, *pointed_to] if alike_them.count(item) + pointed_to.count(item) >= 2]
    if found := next((item for item in [*own, *originals, *twice] if not item.closed), None):
        return found
    open_now = world.open_issues() if seed.origin != "rules" else []
    return next((item for item in open_now if rewords(seed.topic, item.title)), None)
