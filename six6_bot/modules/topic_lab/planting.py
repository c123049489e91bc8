"""Opens one Issue for a ripe seed, unless it would repeat what is open, was asked or was refused."""

from six6_bot.modules.topic_lab.developing import develop
from six6_bot.modules.topic_lab.issue_text import issue_for
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.modules.topic_lab.matching import water_before_planting
from six6_bot.modules.topic_lab.related_issues import fix_of_reports, open_issue_covering
from six6_bot.protocol.base import time_of
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.outbox import Receipt
from six6_bot.protocol.seeds import Planting, Seed
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision, seed_about_same_matter
from six6_bot.rules.policy.ripeness import maturity_needed, people_behind_an_idea, supporters_missing
from six6_bot.store.files import DECISIONS

_TOO_FEW_PEOPLE = "too few people are behind it"
_NOT_WELCOME = "ideas of its kind have not been welcome, so it needs more behind it"


def drop_if_unfounded(lab: Lab, seed: Seed) -> None:
    """Drops the bot's own seed, with its words, once all that it rests on has been removed from GitHub."""
    if seed.is_backed_by_hand or not seed.evidence or not all(_is_gone(lab, each) for each in seed.evidence):
        return
    _unqueue(lab, seed)
    lab.seeds = [other for other in lab.seeds if other is not seed]
    lab.thoughts.append(Thought("Dropped a seed, since all that it rested on was removed", id=seed.id))


def _is_gone(lab: Lab, evidence: Evidence) -> bool:
    """Says whether a thread was deleted, or a post is absent from a complete reading of its thread."""
    thread = lab.context.world.thread(evidence.subject)
    return thread is not None and (thread.is_gone or (thread.coverage == "whole" and not thread.event(evidence.id)))


def end_if_fixed(lab: Lab, seed: Seed) -> None:
    """Composts the bot's own seed once its reports are fixed. If there is more to it, a maintainer can water it."""
    growth = lab.growth_of(seed)
    write = lab.context.outbox.get(growth.key)
    if seed.is_backed_by_hand or (write and write.status != "pending"):
        return
    if fix := fix_of_reports(lab.context.world, seed, growth.since):
        _unqueue(lab, seed)
        seed.status = "composted"
        growth.fixed_at = fix.at
        lab.add_thought(seed, "Done, since its reports were fixed", [lab.context.world.cite(fix)])
        lab.emit_event(seed, "seed-composted")


def mark_planted(lab: Lab) -> None:
    """Marks each queued seed whose Issue was opened as planted, and unqueues one that was edited meanwhile."""
    for seed in filter(_is_queued, lab.seeds):
        write = lab.context.outbox.get(lab.growth_of(seed).key)
        if write is None:
            continue
        is_still_wanted = seed.status == "active" and lab.is_ripe(seed)
        if write.receipt:
            _mark_planted(lab, seed, write.action.repo, write.receipt)
        elif write.status == "pending" and not is_still_wanted:
            _unqueue(lab, seed)
            lab.add_thought(seed, "Changed by hand, so it is not planted")


def _is_queued(seed: Seed) -> bool:
    return seed.growth is not None and seed.growth.queued


def _mark_planted(lab: Lab, seed: Seed, repo: str, receipt: Receipt) -> None:
    lab.growth_of(seed).queued = False
    if receipt.has_other_text:
        lab.growth_of(seed).change = None  # The state was rolled back, and a yes must not apply a diff that nobody saw.
    seed.status = "planted"
    seed.planted_issue_url = receipt.url
    seed.planting = Planting(repo=repo, number=receipt.number, at=receipt.at)
    lab.add_thought(seed, f"Planted as Issue {receipt.number}", seed.evidence)
    lab.emit_event(seed, "seed-planted")


def queue_if_ripe(lab: Lab, seed: Seed) -> None:
    """Puts a ripe seed's Issue in the outbox, or brings its text there up to date, unless something is in the way."""
    growth = lab.growth_of(seed)
    if not lab.is_ripe(seed):
        growth.held = ""
        return
    outbox = lab.context.outbox
    decisions = DECISIONS.view(lab.context.store)
    write = outbox.get(growth.key)
    if write and write.status in ("claimed", "done"):
        growth.queued = True
        return
    if write and write.settled:
        _hold_back(lab, seed, f"GitHub refused its Issue: {write.error}")
        return
    if reason := _reason_to_hold_back(lab, seed, decisions):
        _hold_back(lab, seed, reason)
        return

    water_before_planting(lab, seed)
    develop(lab, seed)
    action = issue_for(lab, seed, decisions)
    if write:
        outbox.update(write.model_copy(update={"action": action}))
    else:
        created_at = time_of(seed.created_at) or lab.context.now
        first_sign_at = min([growth.since, created_at, *(evidence.at for evidence in seed.evidence)])
        lab.context.enqueue(growth.key, action, first_sign_at, attention="ordinary", seed=seed.id)
        lab.add_thought(seed, f"Ripe at {seed.maturity}", seed.evidence)
    growth.held = ""
    growth.queued = True


def _hold_back(lab: Lab, seed: Seed, reason: str) -> None:
    """Keeps a ripe seed out of the outbox. The reason is logged only when it changes."""
    growth = lab.growth_of(seed)
    if reason != growth.held:
        lab.add_thought(seed, f"Ripe, but not planted, because {reason}")
    growth.held = reason
    growth.lacks_support = reason in (_TOO_FEW_PEOPLE, _NOT_WELCOME)
    _unqueue(lab, seed)


def _unqueue(lab: Lab, seed: Seed) -> None:
    """Takes a seed's Issue out of the outbox. The time that it waited there does not count as neglect."""
    context = lab.context
    growth = lab.growth_of(seed)
    write = context.outbox.get(growth.key)
    if write and write.status == "pending":
        context.outbox.remove(write.id)
    if growth.queued:
        growth.decays_at = max(growth.decays_at, context.now + context.settings.ideas.decay)
    growth.queued = False


def _reason_to_hold_back(lab: Lab, seed: Seed, decisions: list[Decision]) -> str:
    """Returns why a ripe seed must not be planted, or an empty string. Only muting stops a person's own seed."""
    context = lab.context
    finding = seed.as_finding(context.now)
    if is_muted(finding, decisions):
        return "it is muted"
    if seed.by_hand:
        return ""
    if finding.repo in context.unwatched_repos():
        return f"{finding.repo} is no longer watched"
    if earlier := earlier_decision(finding, decisions):
        return "it was refused" if earlier.status == "rejected" else "it has been put as a question"
    planted_or_queued = [other for other in lab.seeds if other.status == "planted" or _is_queued(other)]
    rivals = [other for other in planted_or_queued if other is not seed]
    if similar := seed_about_same_matter(finding, rivals):
        return f"{similar.id} covers it"
    if supporters_missing(seed, people_behind_an_idea(context.store, context.settings)):
        return _TOO_FEW_PEOPLE
    if seed.maturity < maturity_needed(seed, finding, context.settings, context.feedback()):
        return _NOT_WELCOME
    if issue := open_issue_covering(context.world, seed):
        return f"{context.world.label(issue.opened)} is open and covers it"
    return ""
